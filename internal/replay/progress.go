package replay

import (
	"bytes"
	"regexp"

	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Package testing calls the values of f.Add seed#0, seed#1 and so on. Files get names that sort as they are numbered.
const (
	SeedPrefix = "seed#"
	FilePrefix = "gnaw"
)

// longestLine is how much of an unfinished line is kept. Package testing's lines about an entry are far shorter.
const longestLine = 4 << 10

var (
	entryLine  = regexp.MustCompile(`(=== RUN|=== CONT|--- PASS:|--- SKIP:|--- FAIL:) +([^/\s]+)/(` + SeedPrefix + `\d+|` + FilePrefix + `\d+)(?: \(.*)?\r?$`)
	misfitLine = regexp.MustCompile(`(` + FilePrefix + `\d+)": (?:mismatched types|wrong number of values|unmarshal:)`)
)

// A Verdict is how package testing starts the line that says how an entry ended.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "--- PASS:"
	Skip Verdict = "--- SKIP:"
	Fail Verdict = "--- FAIL:"
)

// A Progress follows the verbose output of a test binary. Its results are for reading once the process has ended.
type Progress struct {
	Started  int
	Current  string             // the entry that was started or continued last
	Verdicts map[string]Verdict // which a process that ends early may not have printed
	Misfits  map[string]bool    // the files that package testing refuses

	target  string
	moved   chan struct{}
	partial []byte
}

// NewProgress returns a writer for the output of the named target.
func NewProgress(target string) *Progress {
	return &Progress{target: target, Verdicts: map[string]Verdict{}, Misfits: map[string]bool{}, moved: make(chan struct{}, 1)}
}

func (w *Progress) Write(p []byte) (int, error) {
	lines := bytes.Split(append(w.partial, p...), []byte("\n"))
	last := lines[len(lines)-1]
	w.partial = last[max(0, len(last)-longestLine):]
	for _, line := range lines[:len(lines)-1] {
		if w.Started == 0 || bytes.Contains(line, []byte(w.target)) {
			w.read(string(line))
		}
	}
	return len(p), nil
}

func (w *Progress) read(line string) {
	if m := misfitLine.FindStringSubmatch(line); m != nil && w.Started == 0 {
		w.Misfits[m[1]] = true
	}
	m := entryLine.FindStringSubmatch(line)
	if m == nil || m[2] != w.target {
		return
	}
	switch event, name := m[1], m[3]; event {
	case "=== RUN":
		w.Started++
		fallthrough
	case "=== CONT":
		w.Current = name
		select {
		case w.moved <- struct{}{}:
		default:
		}
	default:
		w.Verdicts[name] = Verdict(event)
	}
}

// Await waits for the process to end, and quits it when its set-up or one entry takes too long.
func (w *Progress) Await(p *proc.Process, limits target.Limits) proc.Result {
	timer := p.NewTimer(limits.SetupTime())
	defer timer.Stop()
	for {
		select {
		case <-w.moved:
			timer.Reset(limits.Timeout)
		case <-p.Done():
			return p.Wait()
		case <-timer.C:
			return p.Quit()
		}
	}
}
