package testrun

import (
	"bytes"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/maruel/panicparse/v2/stack"
)

// A Traceback is what Go's runtime prints as it ends a process, or a test prints of a panic that it recovered.
type Traceback struct {
	Cause      string // "panic", "fatal error", or a signal such as "SIGQUIT"
	Message    string
	Goroutines []Goroutine
	Start      int // in the output
}

var (
	// tracebackStart matches a traceback's first line, perhaps after the target's unfinished one.
	// A tab indents the further lines of a panic's message, and a panic that follows another.
	tracebackStart = regexp.MustCompile(`(?m)^(?:[^\t\n].*?)??(panic|fatal error|SIGQUIT|^SIG[A-Z]+): (.*)$`)
	afterMessage   = regexp.MustCompile(`(?s) \[recovered[^\]]*\].*|\n\[signal .*|\s*\n\s*(goroutine \d+ .*|runtime stack:.*)`)
)

// LastTraceback returns the last traceback in the output, or nil. A target may print text that looks like one, so only
// goroutines count of which some call lies in a file that exists.
func LastTraceback(output string, exists func(file string) bool) *Traceback {
	end := len(output)
	for _, m := range slices.Backward(tracebackStart.FindAllStringSubmatchIndex(output, -1)) {
		start := m[2]
		goroutines := slices.DeleteFunc(ParseGoroutines(output[start:end]), func(g Goroutine) bool {
			return !slices.ContainsFunc(g.Calls, func(c Call) bool { return exists(c.File) })
		})
		if len(goroutines) > 0 {
			return &Traceback{output[start:m[3]], afterMessage.ReplaceAllString(output[m[4]:], ""), goroutines, start}
		}
		end = start // No text is parsed twice, however often a target prints such a line.
	}
	return nil
}

// A Goroutine is one stack of a traceback or of a race report.
type Goroutine struct {
	Calls   []Call // the innermost first
	Busy    bool   // it waits for nothing but a processor or the runtime
	Leaked  bool   // the collector has proven that it waits for ever
	Waits   string // what it waits in, such as "chan send"
	Starter []Call // the one that holds its go statement, if that is known
}

// A Call is one frame of a stack.
type Call struct {
	Package, Func, File string
	Line                int
	Symbol              string // the package and the function, as the traceback spells them
}

var busyState = regexp.MustCompile(`^(running|runnable|copystack|GC assist)`)

// ParseGoroutines returns all goroutines in the text, and passes over whatever else it holds.
func ParseGoroutines(text string) []Goroutine {
	var goroutines []Goroutine
	for in := io.Reader(strings.NewReader(text + "\n")); ; {
		// An error comes with what was read before it.
		snapshot, rest, _ := stack.ScanSnapshot(in, io.Discard, &stack.Opts{})
		if snapshot == nil {
			return goroutines
		}
		for _, from := range snapshot.Goroutines {
			goroutines = append(goroutines, Goroutine{
				Calls: calls(from.Stack), Starter: calls(from.CreatedBy),
				Busy: busyState.MatchString(from.State), Leaked: strings.HasSuffix(from.State, " (leaked)"), Waits: strings.TrimSuffix(from.State, " (leaked)"),
			})
		}
		in = io.MultiReader(bytes.NewReader(rest), in)
	}
}

func calls(s stack.Stack) (calls []Call) {
	for _, c := range s.Calls {
		// A traceback escapes the dots after a path's last slash.
		dir, name := path.Split(c.Func.ImportPath)
		symbol := dir + strings.ReplaceAll(name, ".", "%2e") + "." + c.Func.Name
		calls = append(calls, Call{c.Func.ImportPath, c.Func.Name, c.RemoteSrcPath, c.Line, symbol})
	}
	return calls
}

// SincePanic drops the deferred functions that ran for the first panic, some of which may have panicked again.
func (g Goroutine) SincePanic() Goroutine {
	for i, c := range slices.Backward(g.Calls) {
		if c.Func == "panic" && c.Package == "" {
			return Goroutine{Calls: g.Calls[i+1:]}
		}
	}
	return g
}

// RunsTest reports whether package testing started the goroutine for a test, an input or a subtest.
func (g Goroutine) RunsTest() bool {
	return slices.ContainsFunc(g.Calls, func(c Call) bool { return c.Package == "testing" && c.Func == "tRunner" })
}
