package testrun

import (
	"bytes"
	"fmt"
	"regexp"
)

// SeedPrefix starts the names that package testing gives the values of f.Add: seed#0, seed#1 and so on.
const SeedPrefix = "seed#"

// FilePrefix starts the name of each file that gnaw gives a target.
const FilePrefix = "gnaw"

// FileName returns the name for a target's file with the given number. The names sort as they are numbered.
func FileName(i int) string { return fmt.Sprintf("%s%09d", FilePrefix, i) }

// A Verdict is how a test ended. It is empty if the process did not say.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "PASS"
	Skip Verdict = "SKIP"
	Fail Verdict = "FAIL"
)

// Progress is what a test binary said of its tests.
type Progress struct {
	Started int      // how many of the target's inputs
	Current string   // the input that was started or continued last
	Tests   []string // that were started, without subtests
	// Verdicts are by the name of a test, or of an input of the target. Those of inputs come only at the target's end.
	Verdicts map[string]Verdict
	Misfits  map[string]string // why package testing refuses each file that it does
}

// AnyInput reports whether some input of the target has the verdict.
func (p Progress) AnyInput(v Verdict) bool {
	for name, verdict := range p.Verdicts {
		if verdict == v && inputName.MatchString(name) {
			return true
		}
	}
	return false
}

// longestLine is how much of an unfinished line is kept. Package testing's lines about a test are far shorter.
const longestLine = 4 << 10

var (
	inputName = regexp.MustCompile(`^(` + SeedPrefix + `|` + FilePrefix + `)\d+$`)
	// testLine matches a line about a test or a direct subtest, perhaps after the target's unfinished one.
	testLine   = regexp.MustCompile(`(?:=== (RUN|CONT)|--- (PASS|SKIP|FAIL):) +([^/\s]+)(?:/([^/\s]+))?(?: \(.*)?\r?$`)
	misfitLine = regexp.MustCompile(`(` + FilePrefix + `\d+)": ((?:mismatched types|wrong number of values|unmarshal:).*)`)
)

// A progressReader follows a test binary's output as it comes, since the process keeps only the end of it.
type progressReader struct {
	Progress
	target    string
	nextInput chan struct{}
	partial   []byte
}

func newProgressReader(target string) *progressReader {
	return &progressReader{
		Progress: Progress{Verdicts: map[string]Verdict{}, Misfits: map[string]string{}},
		target:   target, nextInput: make(chan struct{}, 1),
	}
}

func (r *progressReader) Write(p []byte) (int, error) {
	lines := bytes.Split(append(r.partial, p...), []byte("\n"))
	last := lines[len(lines)-1]
	r.partial = last[max(0, len(last)-longestLine):]
	for _, line := range lines[:len(lines)-1] {
		if r.Started == 0 && bytes.Contains(line, []byte(FilePrefix)) {
			if m := misfitLine.FindSubmatch(line); m != nil {
				r.Misfits[string(m[1])] = string(m[2])
			}
		}
		if bytes.Contains(line, []byte("=== ")) || bytes.Contains(line, []byte("--- ")) {
			r.read(string(line))
		}
	}
	return len(p), nil
}

func (r *progressReader) read(line string) {
	m := testLine.FindStringSubmatch(line)
	if m == nil {
		return
	}
	event, verdict, name, input := m[1], Verdict(m[2]), m[3], m[4]
	switch {
	case input == "":
	case name == r.target && inputName.MatchString(input):
		name = input
	default:
		return
	}
	switch {
	case verdict != "" && r.Verdicts[name] != Fail: // A test may print such a line itself, but cannot undo a failure.
		r.Verdicts[name] = verdict
	case event == "RUN" && input == "":
		r.Tests = append(r.Tests, name)
	case verdict == "" && input != "":
		if r.Current = input; event == "RUN" {
			r.Started++
		}
		select {
		case r.nextInput <- struct{}{}:
		default:
		}
	}
}
