package main

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// buildGnaw builds the command, and runs it once so that the build cache is warm.
func buildGnaw(s *subject, binary string) error {
	if _, err := command("../..", "go", "build", "-o", binary, "./cmd/gnaw"); err != nil {
		return err
	}
	_, err := command(s.dir(), binary, "run", "--time=1x", "--target="+s.pattern(), "--dir="+binary+"-warm")
	return err
}

func fuzzGnaw(s session, workers int) (outcome, error) {
	store := filepath.Join(s.dir, "store")
	args := []string{
		s.binary, "run", "--json", "--workers=" + strconv.Itoa(workers), "--target=" + s.subject.pattern(), "--dir=" + store,
		"--time=" + s.length.String(), "--seed=" + strconv.Itoa(s.seed),
	}
	if s.untilFailure {
		args = append(args, "--fail-fast")
	}
	began := time.Now()
	printed, runErr := s.pinned(context.Background(), s.subject.dir(), args...)
	out := printed.String()
	var result struct {
		Targets []struct {
			Executions int
			Seconds    float64 // summed over the workers
		}
		Findings []struct {
			Kind    string
			Seconds float64
		}
	}
	if err := json.Unmarshal([]byte(out[max(0, strings.Index(out, "{\n")):]), &result); err != nil {
		return outcome{}, cmp.Or(runErr, err)
	}
	o := outcome{
		ownClock: true, began: began, executions: result.Targets[0].Executions, seconds: result.Targets[0].Seconds / float64(workers),
		corpus: filepath.Join(store, "corpus", s.subject.importPath(), s.subject.target),
	}
	for _, f := range result.Findings {
		if (f.Kind == "panic" || isHurdle(s.subject.suite)) && (o.firstFailure == 0 || f.Seconds < o.firstFailure) {
			o.firstFailure = f.Seconds
		}
	}
	return o, nil
}
