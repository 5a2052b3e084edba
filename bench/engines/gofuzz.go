package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const goFuzzEntry = `package entry

import subject "SUBJECT"

func Fuzz(data []byte) int {
	subject.Run(data)
	return 0
}
`

// goFuzzVersion is the last one that builds on current Go.
const goFuzzVersion = "v0.0.0-20240924070022-e577bee5275c"

func buildGoFuzz(s *subject, binary string) error {
	dir, err := s.addPackage("gofuzz.go", []byte(goFuzzEntry))
	if err != nil {
		return err
	}
	if _, err := command(dir, "go", "get", "github.com/dvyukov/go-fuzz/go-fuzz-dep@"+goFuzzVersion); err != nil {
		return err
	}
	_, err = command(dir, "go-fuzz-build", "-o", binary)
	return err
}

// goFuzzRate returns the inputs a second between the first and the last line of statistics. go-fuzz prints one every
// three seconds, with a count that is three seconds old, so its own figure is too low for a short run.
func goFuzzRate(out string) float64 {
	lines := goExecutions.FindAllString(out, -1)
	if len(lines) < 2 {
		return 0
	}
	return float64(lastNumber(goExecutions, out)-lastNumber(goExecutions, lines[0])) / float64(3*(len(lines)-1))
}

func fuzzGoFuzz(s session) (outcome, error) {
	dir, err := s.seeded("corpus")
	if err != nil {
		return outcome{}, err
	}
	began := time.Now()
	o := outcome{began: began, corpus: dir, seconds: s.length.Seconds()}
	// It has no limit of its own, goes on past failures, and takes the interrupt for the end.
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	if s.untilFailure {
		go func() {
			defer interrupt()
			for ctx.Err() == nil && goFuzzPanic(s.dir, began) == 0 {
				time.Sleep(250 * time.Millisecond)
			}
		}()
	}
	out, _ := s.pinned(ctx, s.dir, "timeout", "--signal=INT", "--kill-after=5", fmt.Sprint(o.seconds), "go-fuzz", "-procs=1", "-bin="+s.binary, "-workdir=.")
	o.executions, o.firstFailure = int(goFuzzRate(out.String())*o.seconds), goFuzzPanic(s.dir, began)
	return o, nil
}

// goFuzzPanic returns how many seconds after began go-fuzz stored its first panic, or 0 if it has none.
func goFuzzPanic(workdir string, began time.Time) (first float64) {
	outputs, _ := filepath.Glob(filepath.Join(workdir, "crashers", "*.output"))
	for _, path := range outputs {
		text, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err == nil && strings.Contains(string(text), "panic: ") {
			after := info.ModTime().Sub(began).Seconds()
			first = min(after, cmp.Or(first, after))
		}
	}
	return first
}
