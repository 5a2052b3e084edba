package worker

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"
)

// A Verdict is how an input that was fed to a target ended.
type Verdict struct {
	Skipped bool
	// Failure is empty if the input passed. Otherwise it is the test's output, and has a line that starts "panic: ".
	Failure string
}

// Feed runs raw inputs that another program chooses, until next has no more. It calls report for each input before it
// asks for the next, and after the input's subtests and cleanups have run.
func Feed(target Target, next func() ([]byte, bool), report func(Verdict)) {
	c := newCaller(target.Func)
	for more := true; more; {
		var last Verdict
		var input []byte
		running := false
		passed, output := target.Run(func(t *testing.T) {
			defer func() {
				if r := recover(); r != nil || running && !target.Dirty.Load() {
					last.Failure = fmt.Sprintf("panic: %v\n\n%s", r, sincePanic(string(debug.Stack())))
				}
				last.Skipped = t.Skipped()
			}()
			target.Dirty.Store(false)
			for input, more = next(); more; input, more = next() {
				running = true
				c.load(input)
				c.call(t)
				if target.Dirty.Load() {
					return
				}
				running = false
				report(Verdict{})
			}
		})
		if !passed && last.Failure == "" {
			// ClusterFuzz knows a Go failure by this word, and tells bugs apart by the rest of the line.
			last.Failure = fmt.Sprintf("panic: test failed at %s\n", strings.Join(strings.Fields(sourceLines(output)), " "))
		}
		if last.Failure != "" {
			last.Failure = output + last.Failure
		}
		if running {
			report(last)
		}
	}
}

// sincePanic drops the frames that recovered a panic, since ClusterFuzz names a bug after the first three.
func sincePanic(stack string) string {
	header, _, _ := strings.Cut(stack, "\n")
	if at := strings.LastIndex(stack, "\npanic("); at >= 0 {
		return header + stack[at:]
	}
	return stack
}
