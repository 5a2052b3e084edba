package httpfuzz_test

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

// simplest returns the simplest request of an operation. The handler accepts it, so the client must find it valid.
func simplest(t *testing.T, spec *httpfuzz.Spec, operation string) (request httpfuzz.Request) {
	t.Helper()
	check(func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, answer(200, "", ""), httpfuzz.Options{Spec: spec})
		request = client.Operation(operation).Draw(t, "request")
		client.Do(request)
	}, fuzz.Example(fuzz.Choices("request", "")), fuzz.Cases(0)).Passed(t)
	return request
}

// Each of these schemas has one value.
const (
	oneText   = `{type: string, const: "a b"}`
	oneArray  = `{type: array, items: {type: string}, const: [x, "y,z"]}`
	oneObject = `{type: object, const: {p: 1, q: 2}}`
)

// The forms are those of the table of styles in OpenAPI 3.1.1.
func TestParameterStyles(t *testing.T) {
	for how, want := range map[string][3]string{
		"in: path":                                         {"/a%20b", "/x,y%2Cz", "/p,1,q,2"},
		"in: path, explode: true":                          {"/a%20b", "/x,y%2Cz", "/p=1,q=2"},
		"in: path, style: label":                           {"/.a%20b", "/.x,y%2Cz", "/.p,1,q,2"},
		"in: path, style: label, explode: true":            {"/.a%20b", "/.x.y%2Cz", "/.p=1.q=2"},
		"in: path, style: matrix":                          {"/;v=a%20b", "/;v=x,y%2Cz", "/;v=p,1,q,2"},
		"in: path, style: matrix, explode: true":           {"/;v=a%20b", "/;v=x;v=y%2Cz", "/;p=1;q=2"},
		"in: query":                                        {"/?v=a%20b", "/?v=x&v=y%2Cz", "/?p=1&q=2"},
		"in: query, explode: false":                        {"/?v=a%20b", "/?v=x,y%2Cz", "/?v=p,1,q,2"},
		"in: query, style: pipeDelimited, explode: false":  {"", "/?v=x%7Cy%2Cz", "/?v=p%7C1%7Cq%7C2"},
		"in: query, style: spaceDelimited, explode: false": {"", "/?v=x%20y%2Cz", "/?v=p%201%20q%202"},
		"in: query, style: deepObject, explode: true":      {"", "", "/?v%5Bp%5D=1&v%5Bq%5D=2"},
		"in: cookie, explode: false":                       {"/v=a%20b", "/v=x,y%2Cz", "/v=p,1,q,2"},
	} {
		path := "/"
		if strings.Contains(how, "path") {
			path = "/{v}"
		}
		for i, schema := range []string{oneText, oneArray, oneObject} {
			if want[i] == "" {
				continue
			}
			spec := specOf(t, "3.1.0", fmt.Sprintf("paths: {%q: {get: {parameters: [{name: v, required: true, %s, schema: %s}]}}}", path, how, schema))
			if r := simplest(t, spec, "GET "+path); r.Path+r.Header.Get("Cookie") != want[i] {
				t.Errorf("with %s, got %v, want %s", how, r, want[i])
			}
		}
	}
	for contentType, want := range map[string]string{"text/plain": "/?v=a%20b", jsonType: "/?v=%22a%20b%22"} {
		spec := specOf(t, "3.1.0", "paths: {/: {get: {parameters: [{name: v, in: query, required: true, content: {"+contentType+": {schema: "+oneText+"}}}]}}}")
		if got := simplest(t, spec, "GET /").Path; got != want {
			t.Errorf("as %s, got %s, want %s", contentType, got, want)
		}
	}
}

func posting(contentType, media string) string {
	return fmt.Sprintf("paths: {/: {post: {requestBody: {required: true, content: {%q: %s}}}}}", contentType, media)
}

func TestBodies(t *testing.T) {
	const file = `{type: string, format: binary, const: "a b"}`
	form := "schema: {type: object, required: [a, f, o], properties: {a: " + oneArray + ", f: " + file + ", o: " + oneObject + "}}"
	for _, c := range []struct{ listed, media, want string }{
		{"application/x-www-form-urlencoded", form, "application/x-www-form-urlencoded a=x&a=y%2Cz&f=a%20b&o=%7B%22p%22%3A1%2C%22q%22%3A2%7D"},
		{
			"application/x-www-form-urlencoded", form + ", encoding: {a: {explode: false}, o: {style: deepObject, explode: true}}",
			"application/x-www-form-urlencoded a=x,y%2Cz&f=a%20b&o%5Bp%5D=1&o%5Bq%5D=2",
		},
		{"multipart/form-data", form, `[a   x][a   y,z][f file application/octet-stream a b][o  application/json {"p":1,"q":2}]`},
		{
			"multipart/form-data", form + ", encoding: {f: {contentType: 'image/*, text/csv'}, o: {explode: true}}",
			"[a   x][a   y,z][f file image/png a b][p   1][q   2]",
		},
		{"image/*", "schema: " + file, "image/png a b"},
		{"text/*", "schema: " + oneText, "text/plain a b"},
		{"*/*", "schema: " + file, "application/octet-stream a b"},
		{"*/*", "schema: " + oneObject, ` {"p":1,"q":2}`},
	} {
		r := simplest(t, specOf(t, "3.1.0", posting(c.listed, "{"+c.media+"}")), "POST /")
		got := r.Header.Get("Content-Type") + " " + r.Body
		if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["boundary"] != "" {
			var parts bytes.Buffer
			reader := multipart.NewReader(strings.NewReader(r.Body), parameters["boundary"])
			for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
				text, _ := io.ReadAll(part)
				fmt.Fprintf(&parts, "[%s %s %s %s]", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), text)
			}
			got = parts.String()
		}
		if got != c.want {
			t.Errorf("as %s:\n got %s\nwant %s", c.listed, got, c.want)
		}
	}
}

func TestPatternsWithLengths(t *testing.T) {
	for _, c := range []struct {
		pattern     string
		least, most int
	}{
		{`^[0-9A-F]+$`, 20, 20},
		{`^[A-Z]{2}\d{2}[A-Z0-9]+$`, 34, 34},
		{`^(ab|cde)+$`, 61, 61},
		{`^[a-z]+(-[a-z]+)*(\.[a-z]+)+$`, 3, 4},
		{`^\p{Greek}+@?$`, 150, 160},
		{`^[A-Z]{2}`, 10, 12},
		{`\d`, 8, 64},
	} {
		schema := fmt.Sprintf("{schema: {type: string, pattern: '%s', minLength: %d, maxLength: %d}}", c.pattern, c.least, c.most)
		spec, pattern := specOf(t, "3.1.0", posting("text/plain", schema)), regexp.MustCompile(c.pattern)
		var valid []string
		check(func(t *fuzz.T) {
			client := httpfuzz.NewClient(t, answer(200, "", ""), acceptingAll(spec))
			request := client.Operation("POST /").Draw(t, "request")
			client.Do(request)
			if n := utf8.RuneCountInString(request.Body); c.least <= n && n <= c.most && pattern.MatchString(request.Body) {
				valid = append(valid, request.Body)
			}
		}, fuzz.Cases(200)).Passed(t)
		n := len(valid)
		if slices.Sort(valid); n < 140 || len(slices.Compact(valid)) < 50 {
			t.Errorf("for %s, %d of 200 requests were valid, and %d differed", c.pattern, n, len(slices.Compact(valid)))
		}
	}
}

func TestCallersHeadersWin(t *testing.T) {
	spec := specOf(t, "3.1.0", `paths: {/: {get: {parameters: [
  {name: authorization, in: header, required: true, schema: {type: string}}, {name: X-Key, in: header, schema: {type: integer}},
  {name: Accept, in: header, schema: {type: string}},
  {name: session, in: cookie, required: true, schema: {type: string}}, {name: lang, in: cookie, schema: {const: es}}]}}}`)
	options := httpfuzz.Options{Spec: spec, Header: http.Header{"Authorization": {"Bearer b"}, "x-key": {"k"}, "Cookie": {"session=s; other=o"}}}
	fuzz.Check(t, func(t *fuzz.T) {
		var got *http.Request
		client := httpfuzz.NewClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if got = r; !strings.HasSuffix(r.Header.Get("Cookie"), "=o") && !strings.HasSuffix(r.Header.Get("Cookie"), "; lang=es") {
				w.WriteHeader(http.StatusBadRequest)
			}
		}), options)
		client.Do(client.Operation("GET /").Draw(t, "request"))
		t.Cover(20, "a drawn cookie", len(got.CookiesNamed("lang")) > 0)
		fuzz.Equal(t, fmt.Sprint(got.Header["Authorization"], got.Header["X-Key"], got.Header["Accept"], got.CookiesNamed("session")), "[Bearer b] [k] [] [session=s]")
	}, fuzz.Seed(1))
}
