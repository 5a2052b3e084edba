package cover

import (
	"bytes"
	"regexp"

	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// longestLine is how much of an unfinished line is kept. Package testing's lines about an entry are far shorter.
const longestLine = 4 << 10

var (
	entryLine  = regexp.MustCompile(`(=== RUN|=== CONT|--- PASS:|--- SKIP:) +([^/\s]+)/(` + seedPrefix + `\d+|` + filePrefix + `\d+)(?: \(.*)?\r?$`)
	misfitLine = regexp.MustCompile(`(` + filePrefix + `\d+)": (?:mismatched types|wrong number of values|unmarshal:)`)
)

// A watch follows the verbose output of a test binary. Its results are for reading once the process has ended.
type watch struct {
	started int
	current string          // the entry that was started or continued last
	passed  bool            // it is known not to have failed
	misfits map[string]bool // the files that package testing refuses

	target  string
	moved   chan struct{}
	partial []byte
}

func newWatch(target string) *watch {
	return &watch{target: target, misfits: map[string]bool{}, moved: make(chan struct{}, 1)}
}

func (w *watch) Write(p []byte) (int, error) {
	lines := bytes.Split(append(w.partial, p...), []byte("\n"))
	last := lines[len(lines)-1]
	w.partial = last[max(0, len(last)-longestLine):]
	for _, line := range lines[:len(lines)-1] {
		if w.started == 0 || bytes.Contains(line, []byte(w.target)) {
			w.read(string(line))
		}
	}
	return len(p), nil
}

func (w *watch) read(line string) {
	if m := misfitLine.FindStringSubmatch(line); m != nil && w.started == 0 {
		w.misfits[m[1]] = true
	}
	m := entryLine.FindStringSubmatch(line)
	if m == nil || m[2] != w.target {
		return
	}
	switch event, name := m[1], m[3]; event {
	case "=== RUN":
		w.started++
		fallthrough
	case "=== CONT":
		w.current = name
		select {
		case w.moved <- struct{}{}:
		default:
		}
	default:
		w.passed = w.passed || name == w.current
	}
}

// await waits for the process to end, and quits it when its set-up or one entry takes too long.
func (w *watch) await(p *proc.Process, limits target.Limits) proc.Result {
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
