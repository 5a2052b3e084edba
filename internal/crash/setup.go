package crash

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/proc"
)

// SetupError explains a test process that ended before it ran an input.
func SetupError(r proc.Result) error {
	if r.TimedOut {
		return errors.New("the target's set-up did not reach f.Fuzz in time: raise --timeout if it is only slow")
	}
	cause := r.Output
	for _, noise := range []string{"\n\ngoroutine ", "\nruntime stack:", "\nUsage of "} {
		cause, _, _ = strings.Cut(cause, noise)
	}
	if cause = strings.TrimSpace(lastLines(cause)); cause != "" {
		cause = ": " + cause
	}
	if r.Code == 0 {
		return fmt.Errorf("the target was skipped before f.Fuzz%s", cause)
	}
	return fmt.Errorf("the target failed before its first input%s", cause)
}
