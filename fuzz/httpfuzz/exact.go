package httpfuzz

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
)

// exactBounds holds the bounds of a spec that a float64 may have rounded, as they were written.
type exactBounds map[*float64]json.Number

func (e exactBounds) of(bound *float64) any {
	if exact, ok := e[bound]; ok {
		return exact
	}
	return *bound
}

// restoreNumbers reads each large integer of the schemas again from its file, since the loader keeps only a float64.
// It puts values back in their place, and returns the bounds.
func restoreNumbers(doc *openapi3.T, files localFiles) (exactBounds, error) {
	bounds := exactBounds{}
	return bounds, doc.WalkSchemas(func(_ string, ref *openapi3.SchemaRef) error {
		s := ref.Value
		read := func(keyword string, values ...any) []any {
			if !slices.ContainsFunc(values, isLarge) {
				return values
			}
			return restore(values, files.textAt(keyword, ref.Origin, s.Origin))
		}
		for keyword, bound := range map[string]*float64{
			"minimum": s.Min, "maximum": s.Max, "exclusiveMinimum": s.ExclusiveMin.Value, "exclusiveMaximum": s.ExclusiveMax.Value,
		} {
			if bound == nil {
				continue
			}
			if exact, ok := read(keyword, *bound)[0].(json.Number); ok {
				bounds[bound] = exact
			}
		}
		s.Enum, s.Examples = read("enum", s.Enum...), read("examples", s.Examples...)
		s.Const, s.Example, s.Default = read("const", s.Const)[0], read("example", s.Example)[0], read("default", s.Default)[0]
		return nil
	})
}

func isLarge(value any) bool {
	f, _ := value.(float64)
	return math.Abs(f) >= 1<<53
}

var largeInteger = regexp.MustCompile(`-?\d{16,}`)

// restore replaces each large value by the next large integer in text, if that rounds to it.
func restore(values []any, text []byte) []any {
	values = slices.Clone(values)
	for i, value := range values {
		if !isLarge(value) {
			continue
		}
		if at := largeInteger.FindIndex(text); at != nil {
			written := string(text[at[0]:at[1]])
			if rounded, _ := strconv.ParseFloat(written, 64); rounded == value {
				values[i], text = json.Number(written), text[at[1]:]
			}
		}
	}
	return values
}

// textAt returns a file's text from a keyword on, in the first of the objects that has the keyword.
func (f localFiles) textAt(keyword string, objects ...*openapi3.Origin) []byte {
	for _, object := range objects {
		if object == nil {
			continue
		}
		if i := slices.IndexFunc(object.Fields, func(l openapi3.Location) bool { return l.Name == keyword }); i >= 0 {
			at := object.Fields[i]
			j := slices.IndexFunc(f, func(file localFile) bool { return file.location == at.File })
			if j < 0 {
				return nil
			}
			lines := bytes.SplitN(f[j].text, []byte("\n"), at.Line)
			runes := bytes.SplitN(lines[len(lines)-1], nil, at.Column)
			return bytes.Join(runes[max(len(runes)-1, 0):], nil)
		}
	}
	return nil
}
