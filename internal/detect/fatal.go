package detect

import "strings"

var fatal = &Detector{
	Kind:        "fatal",
	Description: "An input causes a fatal error of the Go runtime",
	recognize:   recognizeFatal,
	EndsProcess: true,
}

func recognizeFatal(e *evidence) *diagnosis {
	switch {
	case e.traceback == nil && e.Signal != "":
		return &diagnosis{message: "ended by a signal: " + e.Signal, class: e.Signal}
	case e.traceback == nil || e.endedBy("panic") || e.outOfMemory():
		return nil
	}
	message, _, _ := strings.Cut(e.traceback.Message, "\n")
	if !e.endedBy("fatal error") {
		message = e.traceback.Cause + ": " + message
	} else if message == overflowMessage {
		return nil
	}
	d := &diagnosis{message: message, class: message}
	d.blame(e.firstUserSites(e.traceback.Goroutines))
	return d
}
