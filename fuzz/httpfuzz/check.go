package httpfuzz

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

// A Check names a rule that a [Client] with a spec holds its handler to, unless it is in [Options.Skip].
type Check string

// The checks that can be skipped.
const (
	// InvalidIsRefused fails a 2xx to a request whose parameters or body break their schemas.
	InvalidIsRefused Check = "InvalidIsRefused"
	// AnonymousIsRefused fails a 2xx from a secured operation to a request with no credentials. Until an
	// operation has answered 401 or 403 in a case, each of its requests is first sent without them.
	AnonymousIsRefused Check = "AnonymousIsRefused"
	// DeletedIsGone fails a 2xx to the GET of a path that the last write has deleted.
	DeletedIsGone Check = "DeletedIsGone"
	// CreatedIsFound fails a 404 or 410 to the GET of a resource that the last write has created.
	CreatedIsFound Check = "CreatedIsFound"
)

var allChecks = []Check{InvalidIsRefused, AnonymousIsRefused, DeletedIsGone, CreatedIsFound}

func (c *Client) checks(check Check) bool { return !slices.Contains(c.options.Skip, check) }

// failCheck ends the case, unless there is no problem or the check is skipped.
func (c *Client) failCheck(check Check, e *exchange, p *problem) {
	if p != nil && c.checks(check) {
		c.fail(e.route, problem{fmt.Sprintf("%s (httpfuzz.%s)", p.text, check), fmt.Sprintf("%s: %s", check, p.cause)})
	}
}

// tryAnonymously sends e's request without its credentials. It goes first, since a correct handler changes
// nothing for it, while after e there might be nothing left to delete. Unless it fails, it leaves no trace in e.
func (c *Client) tryAnonymously(e *exchange) {
	if e.op == nil || !e.op.secured || c.refusesAnonymous[e.op] || !c.checks(AnonymousIsRefused) {
		return
	}
	original := *e
	e.request, e.anonymous = c.options.Spec.withoutCredentials(e.request), true
	if !e.request.equal(original.request) {
		c.send(e)
		c.checkAnonymous(e)
	}
	*e = original
}

func (c *Client) checkAnonymous(e *exchange) {
	if e.reply.succeeded() {
		c.failCheck(AnonymousIsRefused, e, &problem{fmt.Sprintf("the handler answered %v to a request with no credentials", e.reply), "no credentials"})
	}
	c.refusesAnonymous[e.op] = e.reply.Status == http.StatusUnauthorized || e.reply.Status == http.StatusForbidden
}

// checkSpec ends the case if the exchange departs from the spec, or fails a check.
func (c *Client) checkSpec(e *exchange) {
	spec := c.options.Spec
	if p := spec.checkReply(e, c.expects(*e.reply)); p != nil {
		c.fail(e.route, problem{"the reply departs from the spec: " + p.text, p.cause})
	}
	if e.op != nil && e.op.secured && e.request.equal(spec.withoutCredentials(e.request)) {
		c.checkAnonymous(e)
	}
	if e.op != nil && e.reply.succeeded() && c.checks(InvalidIsRefused) {
		if p := spec.checkRequest(e, c.options.Header); p != nil {
			c.failCheck(InvalidIsRefused, e, &problem{fmt.Sprintf("the handler answered %v to an invalid request: %s", e.reply, p.text), p.cause})
		}
	}
	if _, exchanges := c.extension.Progress(); e.overlaps || exchanges > c.exchanges {
		c.lastChange = nil
		return
	}
	check, p := c.lastChange.contradicts(e)
	c.failCheck(check, e, p)
	c.lastChange = spec.follow(c.lastChange, e)
}

// count labels the case with the reply, and lets the run say which routes it has hardly tested.
func (c *Client) count(e *exchange) {
	label, status, past := e.reply.String(), e.reply.Status, c.options.PastValidation(*e.reply) || c.expects(*e.reply)
	if e.op != nil {
		label = e.op.name + ": " + label
	}
	c.t.Label(label)
	c.t.Cover(0, pastValidation, past)

	malformed := !past && slices.Contains([]int{
		http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity,
	}, status)
	expect := func(share float64, warning string, met func() bool) {
		c.extension.Expect(extension.Expectation{Share: share, Warning: e.route + ": " + warning}, met)
	}
	if c.drawn[e.op] {
		expect(0.5, "few requests were valid by the spec", func() bool { return c.options.Spec.checkRequest(e, c.options.Header) == nil })
		expect(0.1, "few requests were valid to the handler", func() bool { return !malformed })
	}
	if malformed {
		return
	}
	const shutOut = "no request got past 401, 403 or 404"
	gotIn := func() bool {
		return past || !slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, status)
	}
	if e.route != "" {
		expect(0, shutOut, gotIn)
	}
	if c.options.Spec == nil {
		// A request that middleware rejects reaches no mux, and so has no route.
		c.extension.Expect(extension.Expectation{Warning: shutOut}, gotIn)
	}
}
