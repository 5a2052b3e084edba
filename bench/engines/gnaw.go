package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// firstRelease is the commit whose rate later ones are held against.
const firstRelease = "fcf75dc"

func buildGnaw(s *subject, binary string) error {
	return installGnaw(s, binary, "gnaw", `go build -C ../.. -o "$0" ./cmd/gnaw`)
}

func buildFirstRelease(s *subject, binary string) error {
	return installGnaw(s, binary, firstRelease, `mkdir "$0.src"; git -C ../.. archive `+firstRelease+` | tar -xC "$0.src"; go build -C "$0.src" -o "$0" ./cmd/gnaw`)
}

// installGnaw has a script build the command, once for all subjects, and runs it so that the build cache is warm.
func installGnaw(s *subject, binary, name, script string) error {
	shared := filepath.Join(filepath.Dir(binary), name)
	if _, err := os.Stat(shared); err != nil {
		if _, err := command(".", "sh", "-ec", script, shared); err != nil {
			return err
		}
	}
	warm := session{subject: s, binary: binary, dir: binary + "-warm", core: fmt.Sprint("0-", runtime.NumCPU()-1)}
	if err := cmp.Or(os.Link(shared, binary), os.Mkdir(warm.dir, 0o777)); err != nil {
		return err
	}
	_, err := warm.gnaw(nil, "run", "--time=1x", "--target="+s.pattern())
	return err
}

// A gnawResult is what gnaw run and gnaw replay print.
type gnawResult struct {
	Targets []struct {
		Executions int
		Seconds    float64 // summed over the workers
	}
	Findings []gnawFinding
	Verdicts []struct{ Finding gnawFinding }
}

type gnawFinding struct {
	ID, Kind, Status string
	Seconds          float64
}

// gnaw runs a command of gnaw's on the session's store, with more variables in its environment.
func (s session) gnaw(env []string, args ...string) (result gnawResult, err error) {
	printed, runErr := s.pinned(context.Background(), s.subject.dir(), slices.Concat([]string{"env"}, env, []string{s.binary}, args, []string{"--json", "--dir=" + s.store()})...)
	out := printed.String()
	if err := json.Unmarshal([]byte(out[max(0, strings.Index(out, "{\n")):]), &result); err != nil {
		return result, cmp.Or(runErr, err)
	}
	return result, nil
}

func (s session) store() string { return filepath.Join(s.dir, "store") }

// fuzzGnaw times a failure with --fail-fast. After another than the one sought, it resumes for the time that is left.
func fuzzGnaw(s session, workers int) (outcome, error) {
	o := outcome{ownClock: true, began: time.Now(), corpus: filepath.Join(s.store(), "corpus", s.subject.importPath(), s.subject.target)}
	for round := 0; ; round++ {
		left := s.length - time.Duration(o.seconds*float64(time.Second))
		result, err := s.gnaw(nil, "run", "--workers="+strconv.Itoa(workers), "--target="+s.subject.pattern(), "--time="+left.String(),
			"--seed="+strconv.Itoa(s.seed+1000*round), "--fail-fast="+strconv.FormatBool(s.untilFailure))
		if err != nil {
			return o, err
		}
		spent := result.Targets[0].Seconds / float64(workers)
		others := 0
		for _, f := range result.Findings {
			switch {
			case !s.untilFailure || f.Status == "ignored":
			case s.isSoughtFinding(f):
				o.firstFailure = min(o.seconds+f.Seconds, cmp.Or(o.firstFailure, s.length.Seconds()))
			default:
				others++
				if _, err := command(s.subject.dir(), s.binary, "ignore", f.ID, "--reason=another bug", "--dir="+s.store()); err != nil {
					return o, err
				}
			}
		}
		o.executions, o.seconds = o.executions+result.Targets[0].Executions, o.seconds+spent
		if o.firstFailure > 0 || others == 0 || s.length.Seconds()-o.seconds < 1 {
			return o, nil
		}
	}
}

// isSoughtFinding reports whether a finding is the subject's known bug: it is of its kind, and gone with its fix.
// One deep recursion may show as any of the costs.
func (s session) isSoughtFinding(f gnawFinding) bool {
	costs := []string{"slow", "fatal", "memory", "hang"}
	if kind := s.subject.kind; kind != "" && f.Kind != kind && (!slices.Contains(costs, kind) || !slices.Contains(costs, f.Kind)) {
		return false
	}
	if !s.subject.hasFix {
		return true
	}
	result, err := s.gnaw([]string{"GOFLAGS=-modfile=" + filepath.Join(s.subject.module, fixedModFile)}, "replay", f.ID)
	return err == nil && result.Verdicts[0].Finding.Status == "fixed"
}
