package detect

import (
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const overflowMessage = "stack overflow"

var stackOverflow = &Detector{
	Kind:        fatal.Kind,
	class:       overflowMessage,
	Sign:        wire.Stack,
	recognize:   recognizeStackOverflow,
	EndsProcess: true,
	Test:        Test{Guard: limitStack},
}

// deepStack is more frames of the user's than a traceback shows of anything but a recursion.
const deepStack = 40

// thousandsElided matches the gap in the traceback of a stack that is far deeper than nested input makes it.
var thousandsElided = regexp.MustCompile(`\.\.\.(\d{4,}|additional) frames elided`)

func recognizeStackOverflow(e *evidence) *diagnosis {
	var sites []site
	switch {
	case e.traceback == nil || e.endedBy("panic"):
		return nil
	case e.outOfMemory():
		// An endless recursion is the same bug whichever limit its stack reaches first.
		if sites = e.allocatingSites(); len(sites) <= deepStack || recursion(sites) < 0 || !thousandsElided.MatchString(e.Output) {
			return nil
		}
	case strings.HasPrefix(e.traceback.Message, overflowMessage):
		sites = e.firstUserSites(e.traceback.Goroutines)
	default:
		return nil
	}
	d := &diagnosis{message: overflowMessage, cwe: 674}
	d.blameFunc(sites, recursion(sites))
	return d
}

// limitStack leaves room for a fix that allows a hundred thousand levels.
func limitStack(s Scope) string {
	if s.Repeats == 0 {
		return ""
	}
	return "debug.SetMaxStack(128 << 20) // Go's own limit takes seconds to reach.\n"
}
