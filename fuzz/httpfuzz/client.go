package httpfuzz

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/internal/extension"
)

// Options say how a [Client] sends requests and judges replies. The zero value works.
type Options struct {
	// Spec, if set, is what each reply must match, and the source of [Client.Commands].
	Spec *Spec
	// Header is added to each request that lacks it. Credentials go here:
	// no failure, draw or example shows its values.
	Header http.Header
	// Timeout is how long the handler may take before it counts as hung. Zero means 5 seconds.
	Timeout time.Duration
	// Code returns the API's own error code in a reply, or "". Nil looks in a JSON error
	// for a single word under code, error.code, errorCode, error_code or error.
	Code func(Reply) string
	// PastValidation reports whether a reply shows that its request reached the API's logic.
	// Nil takes 409, and each status below 400 other than 301, 307 and 308.
	PastValidation func(Reply) bool
}

// defaultTimeout is long enough for a busy machine, and short of the 10 seconds
// after which a fuzzing engine ends the process without showing the request.
const defaultTimeout = 5 * time.Second

// A Client sends the requests of one case to a handler. Like the case's draws,
// it must be used from the property's goroutine.
type Client struct {
	t         *fuzz.T
	extension extension.Case
	handler   http.Handler
	secrets   []secret
	options   Options
	history   []exchange
	memory    memory
	reported  bool // the case's failure already shows the history
}

// exchange is a request as it was sent, and its reply if there was one.
type exchange struct {
	request Request
	reply   *Reply
}

// NewClient returns a client for this case. Give it a new handler too, so that no state outlives the case.
//
// The test fails if no request of its random cases gets past validation. A case
// that fails for any reason shows its requests and replies.
func NewClient(t *fuzz.T, handler http.Handler, options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	if options.Code == nil {
		options.Code = usualCode
	}
	if options.PastValidation == nil {
		options.PastValidation = usuallyPastValidation
	}
	c := &Client{t: t, extension: extension.Of(t), handler: handler, options: options, secrets: secretsOf(options.Header)}
	for _, s := range c.secrets {
		for _, form := range s.forms() {
			c.extension.AddSecret(form, s.variable)
		}
	}
	t.Cover(0, pastValidation, false)
	t.Cleanup(func() {
		if t.Failed() && !c.reported && len(c.history) > 0 {
			t.Log("the requests were:\n" + c.transcript())
		}
	})
	return c
}

const pastValidation = "a request that is not stuck at validation"

// Do sends a request, and labels the case with the reply's status and error code.
//
// It fails the case if the handler panics, hangs, answers with a 5xx status, or
// departs from the spec. It discards the case if the request refers to something
// that no earlier reply holds.
func (c *Client) Do(request Request) Reply {
	request, err := c.memory.resolve(request.complete(c.options.Header))
	if err != nil {
		c.t.Skip(err)
	}
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	in, err := request.incoming(ctx)
	if err != nil {
		fail(c.t, problem{"httpfuzz: " + err.Error(), "no server would pass the request on"})
	}
	path := in.URL.EscapedPath() // the handler may change its request
	c.history = append(c.history, exchange{request: request})
	var op *operation
	if c.options.Spec != nil {
		op = c.options.Spec.match(request.Method, path)
	}

	o := serve(c.handler, in, c.options.Timeout)
	route := patternOf(in)
	if op != nil {
		route = op.name
	}
	if o.panic != nil {
		c.failPanic(o.panic)
	}
	if o.problem != nil {
		c.fail(route, *o.problem)
	}
	reply := o.reply
	reply.Code = c.options.Code(reply)
	c.history[len(c.history)-1].reply = &reply
	if reply.Status >= http.StatusInternalServerError {
		c.fail(route, problem{"the handler answered " + reply.String(), "server error" + describeStack(framesOf(o.writer), true)})
	}
	label := reply.String()
	if spec := c.options.Spec; spec != nil {
		if err := spec.check(op, request.Method, reply); err != nil {
			c.fail(route, problem{"the reply departs from the spec: " + err.Error(), "the reply departs from the spec"})
		}
		if op != nil {
			label = op.name + ": " + label
		}
	}
	c.t.Label(label)
	c.t.Cover(0, pastValidation, c.options.PastValidation(reply))
	c.memory.learn(len(c.history), path, reply)
	return reply
}

// Earlier generates references to the values with this name in the case's successful
// replies so far, or values of otherwise if there are none. "bookingId" also finds the id
// of a booking, and the Location of a reply to /bookings.
//
// A reference reads like {{2.id}}, and [Client.Do] puts the value in its place.
// So a saved case holds even if the handler makes new IDs each time.
func (c *Client) Earlier(name string, otherwise fuzz.Gen[string]) fuzz.Gen[string] {
	return fuzz.Custom(func(t *fuzz.T) string {
		if references := c.memory.find(name); len(references) > 0 {
			return fuzz.OneOf(references...).Draw(t, name)
		}
		return otherwise.Draw(t, name)
	})
}

// Operation generates requests for one of the spec's operations, which is named as in
// "GET /pets/{id}". Most are valid, with values at and near the bounds and IDs from earlier
// replies. About one in five has a single flaw: a value of the wrong type, out of bounds or missing.
func (c *Client) Operation(name string) fuzz.Gen[Request] {
	op, err := c.spec().operation(name)
	if err != nil {
		c.t.Fatalf("httpfuzz: %v", err)
	}
	return fuzz.Custom(func(t *fuzz.T) Request { return op.draw(t, &c.memory) })
}

// Commands returns a command for each of the spec's operations, for a [fuzz.Machine].
// Each draws a request from [Client.Operation] and sends it.
func (c *Client) Commands() []fuzz.Command {
	var commands []fuzz.Command
	for _, op := range c.spec().operations {
		commands = append(commands, fuzz.Command{Name: op.name, Run: func(t *fuzz.T) {
			c.Do(c.Operation(op.name).Draw(t, "request"))
		}})
	}
	return commands
}

func (c *Client) spec() *Spec {
	if c.options.Spec == nil {
		c.t.Fatal("httpfuzz: operations come from Options.Spec, which is nil")
	}
	return c.options.Spec
}
