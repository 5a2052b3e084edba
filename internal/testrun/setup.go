package testrun

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// SetupError explains a test process that ended before it ran an input.
func SetupError(r proc.Result) error {
	if r.TimedOut {
		return errors.New("the target's set-up did not reach f.Fuzz in time: raise --timeout if it is only slow")
	}
	cause := explanation(r.Output)
	if r.Code == 0 {
		return fmt.Errorf("the target was skipped before f.Fuzz%s", cause)
	}
	return fmt.Errorf("the target failed before its first input%s", cause)
}

// TeardownError explains a test process that failed once its inputs had run, in f.Cleanup or after m.Run. It returns
// nil if the process ended well.
func TeardownError(r proc.Result) error {
	switch {
	case r.TimedOut:
		return errors.New("the target's teardown did not end in time: raise --timeout if it is only slow")
	case r.Code == 0 || r.FromOutside():
		return nil
	}
	return fmt.Errorf("the target failed after its last input, in a cleanup or in TestMain (exit status %d)%s", r.Code, explanation(r.Output))
}

// explanation returns what a process printed before any traceback or usage, after a colon.
func explanation(output string) string {
	for _, noise := range []string{"\n\ngoroutine ", "\nruntime stack:", "\nUsage of "} {
		output, _, _ = strings.Cut(output, noise)
	}
	if output = strings.TrimSpace(Tail(output)); output != "" {
		return ": " + output
	}
	return ""
}
