package httpfuzz

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A Request is a plain value, so that a failure prints it and an example keeps it as a literal.
//
// Its path, headers and body may hold references such as {{2.id}}, which stands for the
// field id in the reply to the case's second request. See [Client.Earlier].
type Request struct {
	Method string // "" means GET
	Path   string // as it is sent: escaped, and with the query
	Header http.Header
	Body   string // JSON, unless Header has a Content-Type
}

// host is where requests claim to go, and where the curl commands send them.
const host = "localhost:8080"

// complete returns r with its defaults filled in, and with the common headers that it lacks.
func (r Request) complete(common http.Header) Request {
	if r.Method == "" {
		r.Method = http.MethodGet
	}
	header := http.Header{}
	if r.Body != "" {
		header.Set("Content-Type", "application/json")
	}
	for _, layer := range []http.Header{common, r.Header} {
		for name, values := range layer {
			header[http.CanonicalHeaderKey(name)] = append([]string(nil), values...)
		}
	}
	r.Header = header
	return r
}

// incoming returns r as a server would hand it to a handler, or the reason why no server would.
func (r Request) incoming(ctx context.Context) (*http.Request, error) {
	target, err := url.ParseRequestURI(r.Path)
	if err != nil || r.Path[0] != '/' || strings.ContainsAny(r.Path, " #") {
		return nil, fmt.Errorf("the path %q must be escaped, and start with a slash", r.Path)
	}
	for name, values := range r.Header {
		if strings.ContainsFunc(name+strings.Join(values, ""), isControl) {
			return nil, fmt.Errorf("the header %q holds a control character: %q", name, values)
		}
	}
	in, err := http.NewRequestWithContext(ctx, r.Method, "", strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	in.URL, in.RequestURI, in.Header = target, r.Path, r.Header.Clone()
	in.Host, in.RemoteAddr = host, "127.0.0.1:1234"
	if named := in.Header.Get("Host"); named != "" {
		in.Host = named
		in.Header.Del("Host")
	}
	return in, nil
}

// isControl reports whether HTTP forbids r in a header.
func isControl(r rune) bool { return r < ' ' && r != '\t' || r == '\x7f' }

// headerValue returns as much of text as a header can carry.
func headerValue(text string) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(text, isControl), ""), " \t")
}
