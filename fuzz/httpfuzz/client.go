package httpfuzz

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

// Options say how a [Client] sends requests and judges replies. The zero value works.
type Options struct {
	// Spec, if set, is what each reply must match, and the source of [Client.Commands].
	Spec *Spec
	// Header is added to each request that lacks it. Credentials go here: no value is made up
	// for its headers and cookies, and no failure, draw or example shows its values.
	Header http.Header
	// Timeout is how long the handler may take before it counts as hung. Zero means 5 seconds.
	Timeout time.Duration
	// Code returns the API's own error code in a reply, or "". Nil looks in a JSON error
	// for a single word under code, error.code, errorCode, error_code or error.
	Code func(Reply) string
	// PastValidation reports whether a reply shows that its request reached the API's logic.
	// Nil takes 409, and each status below 400 other than 301, 307 and 308.
	PastValidation func(Reply) bool
	// Expected reports whether a 5xx reply is the right one, as a 503 is while a fake is down. Nil takes none.
	Expected func(Reply) bool
	// Skip names the checks that do not apply to this API.
	Skip []Check
}

// defaultTimeout is long enough for a busy machine, and short of the 10 seconds
// after which a fuzzing engine ends the process without showing the request.
const defaultTimeout = 5 * time.Second

// A Client sends the requests of one case to a handler. Its Do may also be called from the goroutines of a
// [fuzz.Machine], and all else only from the property's.
type Client struct {
	t         *fuzz.T
	extension extension.Case
	handler   http.Handler
	secrets   []secret
	options   Options
	history   []*exchange
	memory    memory
	reported  bool // the case's failure already shows the history

	drawn            map[*operation]bool // those whose requests the client generates
	refusesAnonymous map[*operation]bool
	lastChange       *change
	inFlight         []*exchange
	steps, exchanges int // the case's progress at the last request
}

// exchange is a request as it was sent, and its reply if there was one.
type exchange struct {
	request   Request
	url       *url.URL
	op        *operation // nil if no spec has one
	route     string     // the operation's name, or else the pattern of a ServeMux, or ""
	anonymous bool       // the client has taken out the request's credentials
	overlaps  bool       // another was in flight with it, so neither says what the other should find
	reply     *Reply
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
	for _, check := range options.Skip {
		if !slices.Contains(allChecks, check) {
			t.Fatalf("httpfuzz: there is no check %q to skip, only %q", check, allChecks)
		}
	}
	options.Header = canonical(options.Header)
	c := &Client{
		t: t, extension: extension.Of(t), handler: handler, options: options, secrets: secretsOf(options.Header),
		drawn: map[*operation]bool{}, refusesAnonymous: map[*operation]bool{},
	}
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
// It fails the case if the handler panics, hangs, answers with a 5xx status, departs
// from the spec or fails a [Check]. It discards the case if the request refers to
// something that no earlier reply holds.
func (c *Client) Do(request Request) Reply {
	c.extension.Lock()
	defer c.extension.Unlock()
	e := c.begin(request)
	c.tryAnonymously(e)
	c.send(e)
	if c.options.Spec != nil {
		c.checkSpec(e)
	}
	c.count(e)
	c.memory.learn(len(c.history), e.url.EscapedPath(), *e.reply)
	return *e.reply
}

// begin adds the exchange for a request to the history.
func (c *Client) begin(given Request) *exchange {
	request, err := c.memory.resolve(given.complete(c.options.Header))
	if err != nil {
		c.t.Skip(err)
	}
	e := &exchange{request: request}
	if e.url, err = request.target(); err != nil {
		c.failRequest(err)
	}
	if c.options.Spec != nil {
		e.op = c.options.Spec.match(request.Method, e.url.EscapedPath())
	}
	c.history = append(c.history, e)
	// Another client, or a step that sent nothing, may have changed the handler's state or its clock.
	if steps, exchanges := c.extension.Progress(); steps > c.steps+1 || exchanges > c.exchanges {
		c.lastChange = nil
	}
	c.extension.Exchange(given, func() (string, string) { return c.summary(e) })
	c.steps, c.exchanges = c.extension.Progress()
	return e
}

func (c *Client) failRequest(err error) {
	fail(c.t, problem{"httpfuzz: " + err.Error(), "no server would pass the request on"})
}

// send gives e its route and its reply. It ends the case if there is no reply, or a 5xx that is not expected.
func (c *Client) send(e *exchange) {
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	in, err := e.request.incoming(ctx)
	if err != nil {
		c.history = c.history[:len(c.history)-1] // no command could send it
		c.failRequest(err)
	}
	o := c.await(e, in)
	if e.route = patternOf(in); e.op != nil {
		e.route = e.op.name
	}
	switch {
	case o.panic != nil:
		c.failPanic(o.panic)
	case o.problem != nil:
		c.fail(e.route, *o.problem)
	}
	e.reply = &o.reply
	e.reply.Code = c.options.Code(*e.reply)
	if e.reply.Status >= http.StatusInternalServerError && !c.expects(*e.reply) {
		c.fail(e.route, problem{fmt.Sprint("the handler answered ", e.reply), "server error" + describeStack(framesOf(o.writer), true)})
	}
}

// await lets other goroutines use the case while the handler runs. Afterwards e is the last of the history again.
func (c *Client) await(e *exchange, in *http.Request) outcome {
	c.inFlight = append(c.inFlight, e)
	for _, other := range c.inFlight {
		other.overlaps = other.overlaps || len(c.inFlight) > 1
	}
	c.extension.Unlock()
	o := serve(c.handler, in, c.options.Timeout)
	c.extension.Lock()
	isOwn := func(other *exchange) bool { return other == e }
	c.inFlight, c.history = slices.DeleteFunc(c.inFlight, isOwn), append(slices.DeleteFunc(c.history, isOwn), e)
	return o
}

func (c *Client) expects(reply Reply) bool {
	return reply.Status >= http.StatusInternalServerError && c.options.Expected != nil && c.options.Expected(reply)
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
	c.drawn[op] = true
	return fuzz.Custom(func(t *fuzz.T) Request { return op.draw(t, &c.memory, c.options.Header) })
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
