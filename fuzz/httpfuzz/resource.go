package httpfuzz

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A change is a resource that the case's last write has created or deleted.
// Any later write may undo it, so only the last one is known to hold.
type change struct {
	write   *exchange
	path    string // of the resource, unescaped
	deleted bool
}

// follow returns the change that holds after an exchange, given the one that held before it. Either may be nil.
func (s *Spec) follow(last *change, e *exchange) *change {
	status := e.reply.Status
	switch e.request.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		if last != nil && !last.deleted && e.reply.succeeded() && strings.HasPrefix(e.url.Path+"/", last.path+"/") {
			return nil // it was there, and some resources can be read only once
		}
		return last
	case http.MethodDelete:
		// A 202 only promises to delete. A path with no ID is that of a collection, which is left empty.
		if e.op != nil && e.op.lastName() != "" && (status == http.StatusOK || status == http.StatusNoContent) {
			return &change{e, e.url.Path, true}
		}
	case http.MethodPost, http.MethodPut:
		if created := s.createdPath(e); created != "" {
			return &change{e, created, false}
		}
	}
	if status/100 == 4 {
		return last
	}
	return nil
}

// createdPath returns the path of what an exchange has created, or "".
func (s *Spec) createdPath(e *exchange) string {
	status, location := e.reply.Status, e.reply.Header.Get("Location")
	if e.op == nil || status != http.StatusCreated && status != http.StatusOK {
		return ""
	}
	if target, err := url.Parse(location); err == nil && location != "" && status == http.StatusCreated {
		return e.url.ResolveReference(target).Path
	}
	if e.request.Method == http.MethodPut {
		if status == http.StatusCreated {
			return e.url.Path
		}
		return ""
	}
	fetch := s.match(http.MethodGet, path.Join(e.url.EscapedPath(), "-"))
	if fetch == nil || fetch.lastName() == "" {
		return ""
	}
	var m memory
	m.learn(0, e.url.Path, *e.reply)
	want := canonicalName(path.Base(e.url.Path), fetch.lastName())
	var ids []string
	for _, r := range m.all() {
		if r.canonicalName == want && (r.ownID || strings.Count(r.reference, ".") == 1) {
			ids = append(ids, fmt.Sprint(r.value))
		}
	}
	if ids = sortedSet(ids); len(ids) != 1 {
		return ""
	}
	return strings.TrimSuffix(e.url.Path, "/") + "/" + ids[0]
}

// contradicts returns the check that an exchange fails by disagreeing with the change, and how, or nil.
func (c *change) contradicts(e *exchange) (Check, *problem) {
	if c == nil || e.op == nil || e.request.Method != http.MethodGet || e.url.Path != c.path || !c.sameView(e) {
		return "", nil
	}
	absent := []int{http.StatusNotFound, http.StatusGone}
	// A resource that the spec never calls absent falls back to a default.
	mayBeAbsent := e.op.Responses.Len() == 0 || slices.ContainsFunc(absent, func(status int) bool { return e.op.response(status) != nil })
	switch write := c.write.op.name; {
	case c.deleted && e.reply.succeeded() && mayBeAbsent:
		return DeletedIsGone, &problem{fmt.Sprintf("%s is still there after %s answered %v", c.path, write, c.write.reply), "after " + write}
	case !c.deleted && slices.Contains(absent, e.reply.Status):
		return CreatedIsFound, &problem{fmt.Sprintf("%s is not there after %s answered %v", c.path, write, c.write.reply), "after " + write}
	}
	return "", nil
}

// sameView reports whether a read differs from the write only in the headers that the write alone takes.
// Another user, tenant or version may rightly see other resources, and a query may ask for a dry run.
func (c *change) sameView(read *exchange) bool {
	takes := func(op *operation, name string) bool {
		return slices.ContainsFunc(op.parameters, func(p *openapi3.Parameter) bool { return isHeader(p, name) })
	}
	for _, header := range []http.Header{c.write.request.Header, read.request.Header} {
		for name := range header {
			writeAlone := name == "Content-Type" || takes(c.write.op, name) && !takes(read.op, name)
			if !writeAlone && !slices.Equal(c.write.request.Header[name], read.request.Header[name]) {
				return false
			}
		}
	}
	return c.write.url.RawQuery == read.url.RawQuery && (!c.deleted || c.write.request.Body == "")
}
