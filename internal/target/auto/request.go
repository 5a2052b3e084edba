package auto

import (
	"fmt"
	"go/constant"
	"go/types"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

const (
	requestType = "*net/http.Request"
	serveShape  = "(net/http.ResponseWriter, " + requestType + ")"
	maxHeaders  = 8
	maxRoutes   = 50
)

var (
	methods = []string{`"GET"`, `"POST"`, `"PUT"`, `"PATCH"`, `"DELETE"`}
	// route matches a pattern of a ServeMux or of another router.
	route     = regexp.MustCompile(`^(?:[A-Z]+ )?/([\w./:{}*$-]*)$`)
	wildcard  = regexp.MustCompile(`\{[^}]*\}|:\w+`)
	notInName = regexp.MustCompile(`[^A-Za-z0-9]`)
	// impliedHeaders are those that a method of http.Request reads.
	impliedHeaders = map[string]string{
		"BasicAuth": "Authorization", "Cookie": "Cookie", "Cookies": "Cookie", "UserAgent": "User-Agent", "Referer": "Referer",
		"FormValue": "Content-Type", "PostFormValue": "Content-Type", "ParseForm": "Content-Type",
	}
)

// isHandler reports whether a value of the type serves requests.
func isHandler(t types.Type) bool {
	return method(t, "ServeHTTP", serveShape) != nil
}

// serve writes a call that returns a handler, and gives that a request.
func (s *script) serve(call string, sig *types.Signature) error {
	handler := s.name("handler")
	s.lines = append(s.lines, outcomeOf(sig, handler, false).orLeave(call, skip)...)
	s.roots = append(s.roots, s.node(method(s.Import("net/http").Scope().Lookup("Handler").Type(), "ServeHTTP", serveShape)))
	request, err := s.request(target.Argument{})
	s.line("%s.ServeHTTP(httptest.NewRecorder(), %s)", handler, request)
	return err
}

// request writes a request as a server would pass it on, and returns its name. The fuzzer chooses its method, its path,
// its body and each header that the code asks for by name.
func (s *script) request(from target.Argument) (string, error) {
	if s.fixed {
		return "", errFixed
	}
	headers, paths := s.requestParts()
	method := s.choice("method", "string", methods)
	// Each path comes with every method, and with every body.
	var examples [3][]string
	bodies := slices.Concat(s.documents(), []string{"a=b"})
	for _, path := range paths {
		for i := range methods {
			for _, body := range bodies {
				examples[0], examples[1], examples[2] = append(examples[0], string(rune(i))), append(examples[1], path), append(examples[2], body)
			}
		}
	}
	s.params[len(s.params)-1].Examples = examples[0]
	path := s.param("path", target.Param{Type: "string", From: from, Examples: examples[1]})
	body := s.param("body", target.Param{Type: "[]byte", Examples: examples[2]})
	r := s.name("req")
	s.line("%s, err := http.NewRequest(%s, \"http://example.com/\"+%s, bytes.NewReader(%s))\nif err != nil {\n%s\n}", r, method, path, body, skip)
	s.line(`%s.RemoteAddr, %[1]s.RequestURI = "192.0.2.1:1234", %[1]s.URL.RequestURI()`, r)
	for _, header := range headers {
		p := target.Param{Type: "string", Examples: []string{""}}
		if header == "Content-Type" {
			p.Examples = []string{"application/json", "application/x-www-form-urlencoded"}
		}
		s.line("%s.Header.Set(%q, %s)", r, header, s.param(notInName.ReplaceAllString(header, "")+"Header", p))
	}
	return r, nil
}

// requestParts returns the headers that the module's code reads, and paths made of its routes and query keys.
func (s *script) requestParts() (headers, paths []string) {
	var query []string
	paths = []string{""}
	for call, fn := range s.calls {
		name, text := localName(fn), ""
		if len(call.Args) > 0 {
			if v := s.Info.Types[call.Args[0]].Value; v != nil && v.Kind() == constant.String {
				text = constant.StringVal(v)
			}
		}
		if method, ok := strings.CutPrefix(name, "Request."); ok && impliedHeaders[method] != "" {
			headers = append(headers, impliedHeaders[method])
		}
		switch m := route.FindStringSubmatch(text); {
		case m != nil && len(paths) < maxRoutes:
			paths = append(paths, wildcard.ReplaceAllString(m[1], "1"))
		case text == "":
		case name == "Header.Get" || name == "Header.Values":
			headers = append(headers, textproto.CanonicalMIMEHeaderKey(text))
		case name == "Values.Get" || name == "Request.FormValue":
			query = append(query, text+"=1")
		}
	}
	for _, path := range slices.Clone(paths) {
		if len(query) > 0 {
			paths = append(paths, fmt.Sprintf("%s?%s", path, strings.Join(query, "&")))
		}
	}
	slices.Sort(headers)
	headers = slices.Compact(headers)
	return headers[:min(len(headers), maxHeaders)], paths
}
