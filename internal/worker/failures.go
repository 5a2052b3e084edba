package worker

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A failureKey tells failures apart as far as that is cheap. Package detect decides which of them are one bug.
type failureKey struct {
	stack         stack  // of a panic
	lines         string // that the test printed from
	cause, quoted string // in what it printed; see [cause.Index.Find]
}

// A stack holds enough return addresses to see through a few deferred functions that panic again.
type stack [20]uintptr

const (
	// maxKeys bounds the memory that a recursive target can take with ever new stacks.
	maxKeys = 1 << 14
	// maxText is how much of the end of a failure's text is searched for its cause.
	maxText = 16 << 10
)

// panicked is a recovered panic.
type panicked struct {
	stack   stack
	message string // empty for a runtime error, whose stack identifies it
	value   any
}

// failures lets only the first failure with each key cost a traceback and an event,
// so that a shallow bug does not slow the search for deeper ones.
type failures struct {
	messages   *cause.Index // nil until gnaw has sent them
	index      map[failureKey]int
	repeats    []int
	tracebacks map[stack]string
}

// catch must be called by the deferred function that recovered the value, while the panic's frames are on the stack.
func (f *failures) catch(value any) *panicked {
	p := new(panicked)
	runtime.Callers(3, p.stack[:])
	if len(f.tracebacks) == 0 || len(f.tracebacks) == maxKeys {
		f.tracebacks = map[stack]string{}
	}
	if f.tracebacks[p.stack] == "" {
		f.tracebacks[p.stack] = string(debug.Stack())
	}
	p.value = value
	if _, fromRuntime := value.(runtime.Error); !fromRuntime {
		p.message = fmt.Sprint(value)
	}
	return p
}

// add counts a failure, and returns it if it is the first with its key.
func (f *failures) add(input []byte, p *panicked, output string) *wire.Failure {
	key, text := failureKey{lines: sourceLines(output)}, output
	if p != nil {
		key.stack, text = p.stack, output+p.message
	}
	if text = text[max(0, len(text)-maxText):]; f.messages != nil {
		key.cause, key.quoted = f.messages.Find(text, input)
	} else {
		key.cause = text // Until then any difference may matter.
	}
	if i, known := f.index[key]; known {
		f.repeats[i]++
		return nil
	}
	if f.index == nil || len(f.index) == maxKeys {
		f.index = map[failureKey]int{}
	}
	f.index[key] = len(f.repeats)
	f.repeats = append(f.repeats, 0)
	if p != nil {
		// Indented as the runtime does it, no line of the message can pass for the traceback's.
		output += fmt.Sprintf("panic: %s\n\n%s", strings.ReplaceAll(fmt.Sprint(p.value), "\n", "\n\t"), f.tracebacks[p.stack])
	}
	return &wire.Failure{Input: input, Output: output, NeedsMessages: f.messages == nil && text != ""}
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
	if !finished.Load() {
		fmt.Fprintf(os.Stderr, "\npanic: unexpected call to os.Exit\n\n%s", debug.Stack())
	}
}
