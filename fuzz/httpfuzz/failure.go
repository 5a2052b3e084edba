package httpfuzz

import (
	"strings"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

// A problem is what a check has found.
type problem struct {
	text string // one line for people, which may quote the request and the reply
	// cause tells this bug from others on the same route. It holds nothing of the input or of the machine.
	cause string
}

// causePrefix starts the line that the gnaw command adds to the identity of a finding.
const causePrefix = "gnaw cause: "

// fail ends a case whose failure has no requests to show.
func fail(t *fuzz.T, p problem) {
	x := extension.Of(t)
	x.Fail(extension.Failure{Message: shown(x, p.text) + "\n" + causePrefix + p.cause, Cause: p.cause})
}

// fail ends the case for a problem with its last request. The route may be unknown.
func (c *Client) fail(route string, p problem) {
	c.reported = true
	if route != "" {
		p.cause = route + ": " + p.cause
	}
	lines := []string{shown(c.extension, p.text), causePrefix + printable(p.cause), c.transcript()}
	c.extension.Fail(extension.Failure{Message: strings.Join(lines, "\n"), Cause: p.cause})
}

// failPanic ends the message as the runtime would, from which the gnaw command learns the handler's line.
func (c *Client) failPanic(p *handlerPanic) {
	c.reported = true
	value := shown(c.extension, p.value)
	lines := []string{"the handler panicked: " + value + describeStack(framesOf(p.stack), false), c.transcript(), "panic: " + value, "", p.traceback}
	c.extension.Fail(extension.Failure{Message: strings.Join(lines, "\n"), Cause: "panic", Stack: p.stack})
}
