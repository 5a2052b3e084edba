package httpfuzz

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Request is a plain value, so that a failure prints it and an example keeps it as a literal.
//
// Its path, headers and body may hold references such as {{2.id}}, which stands for the
// field id in the reply to the case's second request. See [Client.Earlier].
type Request struct {
	Method string      // "" means GET
	Path   string      // as it is sent: escaped, and with the query
	Header http.Header // a name with no values keeps the one in [Options.Header] from being sent
	Body   string      // JSON, unless Header has a Content-Type
}

// host is where requests claim to go, and where the curl commands send them.
const host = "localhost:8080"

// complete returns r with its defaults filled in, and with the common headers and cookies that it lacks.
func (r Request) complete(common http.Header) Request {
	if r.Method == "" {
		r.Method = http.MethodGet
	}
	header := http.Header{}
	if r.Body != "" {
		header.Set("Content-Type", jsonType)
	}
	maps.Copy(header, common.Clone())
	commonCookies, own := strings.Join(header["Cookie"], "; "), canonical(r.Header)
	maps.Copy(header, own)
	if line := strings.Join(own["Cookie"], "; "); line != "" {
		if lacking := withoutCookies(commonCookies, func(name string) bool { return hasCookie(line, name) }); lacking != "" {
			header.Set("Cookie", lacking+"; "+line)
		}
	}
	// These follow from the body, whatever a request says.
	header.Del("Content-Length")
	header.Del("Transfer-Encoding")
	maps.DeleteFunc(header, func(_ string, values []string) bool { return len(values) == 0 })
	r.Header = header
	return r
}

func (r Request) equal(other Request) bool {
	return r.Method == other.Method && r.Path == other.Path && r.Body == other.Body && maps.EqualFunc(r.Header, other.Header, slices.Equal)
}

// canonical returns a copy of a header, with its names as [http.Header.Get] looks for them.
func canonical(header http.Header) http.Header {
	c := http.Header{}
	for name, values := range header {
		c[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	return c
}

// cookies splits the value of a Cookie header. Unlike net/http, it keeps what is malformed.
func cookies(line string) (all []formField) {
	for cookie := range strings.SplitSeq(line, ";") {
		if name, text, _ := strings.Cut(strings.TrimSpace(cookie), "="); name != "" {
			all = append(all, formField{name, text})
		}
	}
	return all
}

func hasCookie(line, name string) bool {
	return slices.ContainsFunc(cookies(line), func(c formField) bool { return c.name == name })
}

// withoutCookies leaves the other cookies as they were written, so that a secret is still recognized.
func withoutCookies(line string, drop func(name string) bool) string {
	kept := slices.DeleteFunc(strings.Split(line, ";"), func(cookie string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		return drop(name)
	})
	return strings.TrimSpace(strings.Join(kept, ";"))
}

// target returns the path and the query of r, or the reason why no server would take them.
func (r Request) target() (*url.URL, error) {
	target, err := url.ParseRequestURI(r.Path)
	if err != nil || r.Path[0] != '/' || strings.ContainsAny(r.Path, " #") {
		return nil, fmt.Errorf("the path %q must be escaped, and start with a slash", r.Path)
	}
	return target, nil
}

var httpToken = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

// incoming returns r as a server would hand it to a handler, or the reason why no server would.
func (r Request) incoming(ctx context.Context) (*http.Request, error) {
	target, err := r.target()
	if err != nil {
		return nil, err
	}
	if !httpToken.MatchString(r.Method) {
		return nil, fmt.Errorf("invalid method %q", r.Method)
	}
	var wire bytes.Buffer
	fmt.Fprintf(&wire, "%s %s HTTP/1.1\r\n", r.Method, target.RequestURI())
	for name, value := range fields(r.Header) {
		if !httpToken.MatchString(name) {
			return nil, fmt.Errorf("invalid header name %q", name)
		}
		if strings.ContainsFunc(value, isControl) {
			return nil, fmt.Errorf("the header %q holds a control character: %q", name, value)
		}
		fmt.Fprintf(&wire, "%s: %s\r\n", name, value)
	}
	if r.Body != "" || slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch}, r.Method) {
		fmt.Fprintf(&wire, "Content-Length: %d\r\n", len(r.Body))
	}
	wire.WriteString("\r\n" + r.Body)
	in, err := http.ReadRequest(bufio.NewReaderSize(&wire, wire.Len()))
	if err != nil {
		return nil, err
	}
	in.Host, in.RemoteAddr = cmp.Or(in.Host, host), "127.0.0.1:1234"
	ctx = context.WithValue(ctx, http.ServerContextKey, &http.Server{Addr: host})
	ctx = context.WithValue(ctx, http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8080})
	return in.WithContext(ctx), nil
}

// isControl reports whether HTTP forbids r in a header.
func isControl(r rune) bool { return r < ' ' && r != '\t' || r == '\x7f' }

// headerValue returns as much of text as a header can carry.
func headerValue(text string) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(text, isControl), ""), " \t")
}
