package worker

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A place is where a failure happened, as finely as the worker can tell cheaply: the innermost return addresses of a
// panic, or the source lines that a failed test printed. Telling which places are one bug is gnaw's job.
type place struct {
	// Enough to see through a few deferred functions that panic again.
	stack [20]uintptr
	lines string
}

// maxPlaces bounds the memory that a recursive target can take with ever new stacks.
const maxPlaces = 1 << 14

// panicked is a recovered panic.
type panicked struct {
	place place
	text  string // its message and traceback; empty when the place is known
}

// failures lets only the first failure in each place cost a traceback and a message,
// so that a shallow bug does not slow the search for deeper ones.
type failures struct {
	index   map[place]int
	repeats []int
}

// catch must be called by the deferred function that recovered the value, while the panic's frames still stand.
func (f *failures) catch(value any) *panicked {
	p := new(panicked)
	runtime.Callers(3, p.place.stack[:])
	if _, known := f.index[p.place]; !known {
		// Indented as the runtime does it, no line of the message can pass for the traceback's.
		p.text = fmt.Sprintf("panic: %s\n\n%s", strings.ReplaceAll(fmt.Sprint(value), "\n", "\n\t"), debug.Stack())
	}
	return p
}

// add counts a failure, and returns it if it is the first in its place.
func (f *failures) add(input []byte, p *panicked, output string) *wire.Failure {
	var at place
	if p != nil {
		at, output = p.place, output+p.text
	} else {
		at.lines = sourceLines(output)
	}
	if i, known := f.index[at]; known {
		f.repeats[i]++
		return nil
	}
	if f.index == nil || len(f.index) == maxPlaces {
		f.index = map[place]int{}
	}
	f.index[at] = len(f.repeats)
	f.repeats = append(f.repeats, 0)
	return &wire.Failure{Input: input, Output: output}
}

func (f *failures) takeRepeats() []int {
	repeats := slices.Clone(f.repeats)
	clear(f.repeats)
	return repeats
}

// sourceLines returns the distinct file:line positions that start the lines of a test's output.
func sourceLines(output string) string {
	var positions []string
	for line := range strings.Lines(output) {
		file, rest, ok := strings.Cut(line, ".go:")
		if !ok {
			continue
		}
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		if position := line[:len(file)+len(".go:")+digits]; !slices.Contains(positions, position) {
			positions = append(positions, position)
		}
	}
	return strings.Join(positions, "\n")
}

// ReportExit prints where os.Exit was called from, in the form of the panic that `go test` raises for os.Exit(0).
// The runtime calls it on the way out.
func ReportExit() {
	fmt.Fprintf(os.Stderr, "\npanic: unexpected call to os.Exit\n\n%s", debug.Stack())
}
