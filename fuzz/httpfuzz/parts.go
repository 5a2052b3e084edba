package httpfuzz

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// A Part draws one part of a request, for [Requests].
type Part struct {
	draw func(*fuzz.T, *draft)
}

// draft is a request that is being put together.
type draft struct {
	Request
	query   []string       // escaped, as name=value
	members map[string]any // of a body that is a JSON object
}

// Requests generates requests from a pattern such as "POST /pets/{id}/photos", and
// from generators for their parts. Without a method, the pattern means GET.
func Requests(pattern string, parts ...Part) fuzz.Gen[Request] {
	method, path, ok := strings.Cut(pattern, " ")
	if !ok {
		method, path = http.MethodGet, pattern
	}
	return fuzz.Custom(func(t *fuzz.T) Request {
		d := draft{Request: Request{Method: method, Path: path}}
		for _, part := range parts {
			part.draw(t, &d)
		}
		if strings.Contains(reference.ReplaceAllString(d.Path, ""), "{") {
			t.Fatalf("httpfuzz: the pattern %q needs a Param for each name in braces", pattern)
		}
		return d.finish(t)
	})
}

// Method takes the method from g.
func Method(g fuzz.Gen[string]) Part {
	return Part{func(t *fuzz.T, d *draft) { d.Method = g.Draw(t, "method") }}
}

// Path takes the whole path from g. It escapes all but the slashes, and adds a first slash if there is none.
func Path(g fuzz.Gen[string]) Part {
	return Part{func(t *fuzz.T, d *draft) {
		d.Path = ""
		for segment := range strings.SplitSeq(strings.TrimPrefix(g.Draw(t, "path"), "/"), "/") {
			d.Path += "/" + escape(segment)
		}
	}}
}

// Param fills the pattern's {name} from g. Like [Query] and [Header], it writes the value as [fmt.Sprint] does.
func Param[V any](name string, g fuzz.Gen[V]) Part {
	return Part{func(t *fuzz.T, d *draft) {
		if !strings.Contains(d.Path, "{"+name+"}") {
			t.Fatalf("httpfuzz: the path %q has no {%s}", d.Path, name)
		}
		d.fill(name, escape(fmt.Sprint(g.Draw(t, name))))
	}}
}

// Query adds a query parameter from g.
func Query[V any](name string, g fuzz.Gen[V]) Part {
	return Part{func(t *fuzz.T, d *draft) { d.query = append(d.query, pair(name, fmt.Sprint(g.Draw(t, name)))) }}
}

// Header adds a header from g, without the control characters and outer spaces that HTTP cannot carry.
func Header[V any](name string, g fuzz.Gen[V]) Part {
	return Part{func(t *fuzz.T, d *draft) { d.addHeader(name, fmt.Sprint(g.Draw(t, name))) }}
}

// Field makes the body a JSON object, and adds a member from g.
func Field[V any](name string, g fuzz.Gen[V]) Part {
	return Part{func(t *fuzz.T, d *draft) {
		if d.members == nil {
			d.members = map[string]any{}
		}
		d.members[name] = g.Draw(t, name)
	}}
}

// Body takes the whole body from g, as JSON. It cannot be combined with [Field].
func Body[V any](g fuzz.Gen[V]) Part {
	return Part{func(t *fuzz.T, d *draft) { d.Body = mustEncode(t, g.Draw(t, "body")) }}
}

// AnyJSON generates JSON values of every type, nested up to three deep. It shrinks towards null.
func AnyJSON() fuzz.Gen[any] { return anyJSON }

var anyScalar = fuzz.Either(
	fuzz.OneOf[any](nil),
	boxed(fuzz.Bool()),
	boxed(fuzz.AnyInt[int64]()),
	boxed(fuzz.String(0, 40)),
	boxed(fuzz.Float(-math.MaxFloat64, math.MaxFloat64)),
)

// Recursive alone would seldom stop at its root.
var anyJSON = fuzz.Either(anyScalar, fuzz.Recursive(3, anyScalar, func(smaller fuzz.Gen[any]) fuzz.Gen[any] {
	return fuzz.Either(boxed(fuzz.Slice(smaller, 0, 4)), boxed(fuzz.MapOf(fuzz.String(0, 12), smaller, 0, 4)))
}))

func boxed[V any](g fuzz.Gen[V]) fuzz.Gen[any] { return fuzz.Map(g, func(v V) any { return v }) }

func pair(name, value string) string { return escape(name) + "=" + escape(value) }

func (d *draft) fill(name, escaped string) {
	d.Path = strings.ReplaceAll(d.Path, "{"+name+"}", escaped)
}

func (d *draft) addHeader(name, value string) {
	if d.Header == nil {
		d.Header = http.Header{}
	}
	d.Header.Add(name, headerValue(value))
}

func (d *draft) finish(t *fuzz.T) Request {
	if d.members != nil {
		if d.Body != "" {
			t.Fatal("httpfuzz: a request takes either a Body or Fields")
		}
		d.Body = mustEncode(t, d.members)
	}
	for _, pair := range d.query {
		if strings.Contains(d.Path, "?") {
			d.Path += "&" + pair
		} else {
			d.Path += "?" + pair
		}
	}
	return d.Request
}

func mustEncode(t *fuzz.T, v any) string {
	text, err := encodeJSON(v)
	if err != nil {
		t.Fatalf("httpfuzz: a generated value is not JSON: %v", err)
	}
	return text
}

// encodeJSON leaves <, > and & as they are, which reads better in a failure.
func encodeJSON(v any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(text.String(), "\n"), err
}
