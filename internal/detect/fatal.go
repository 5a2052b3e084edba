package detect

import (
	"regexp"
	"strings"
)

var fatal = &Detector{
	Kind:        "fatal",
	Description: "An input causes a fatal error of the Go runtime",
	recognize:   recognizeFatal,
	EndsProcess: true,
}

// deepStack is more frames of the user's than a traceback shows of anything but a recursion.
const deepStack = 40

// thousandsElided matches the gap in the traceback of a stack that is far deeper than nested input makes it.
var thousandsElided = regexp.MustCompile(`\.\.\.(\d{4,}|additional) frames elided`)

func recognizeFatal(e *evidence) *diagnosis {
	switch {
	case e.traceback == nil && e.Signal != "":
		return &diagnosis{message: "ended by a signal: " + e.Signal, class: e.Signal}
	case e.traceback == nil || e.endedBy("panic"):
		return nil
	case e.outOfMemory():
		// An endless recursion is the same bug whichever limit its stack reaches first.
		if sites := e.allocatingSites(); len(sites) > deepStack && recursion(sites) >= 0 && thousandsElided.MatchString(e.Output) {
			return stackOverflow(sites)
		}
		return nil
	}
	message, _, _ := strings.Cut(e.traceback.Message, "\n")
	if !e.endedBy("fatal error") {
		message = e.traceback.Cause + ": " + message
	}
	sites := e.firstUserSites(e.traceback.Goroutines)
	if message == "stack overflow" {
		return stackOverflow(sites)
	}
	d := &diagnosis{message: message, class: message}
	d.blame(sites)
	return d
}

func stackOverflow(sites []site) *diagnosis {
	d := &diagnosis{message: "stack overflow", class: "stack overflow"}
	d.blameFunc(sites, recursion(sites))
	return d
}
