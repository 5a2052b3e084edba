package httpfuzz

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A textual is a value as it travels where there are no types: in a parameter, a header or a form.
type textual struct {
	texts     []string // one for each time that it occurs
	separator string   // of the elements of an array
	unescape  func(string) string
}

// checkText returns a violation only if no way to read the text fits the schema.
func (v *validator) checkText(schema *openapi3.Schema, required bool, value textual) *violation {
	switch {
	case !required && strings.Join(value.texts, "") == "":
		return nil // most servers cannot tell an empty text from none
	case len(value.texts) > 0:
		return v.check(schema, value.readings(mayBe(schema, openapi3.TypeArray))...)
	case mayBe(schema, openapi3.TypeArray) && v.check(schema, []any{}) == nil:
		return nil // an exploded array with no elements leaves no trace
	}
	return &violation{keyword: "required", text: "it is missing"}
}

// mayBe reports whether a schema, or one of its parts or alternatives, is of a type.
func mayBe(schema *openapi3.Schema, kind string) bool {
	is := func(s *openapi3.Schema) bool { return typeOf(s) == kind || s.Type.Includes(kind) }
	return slices.ContainsFunc(allParts(schema), func(part *openapi3.Schema) bool {
		return is(part) || slices.ContainsFunc(alternativesOf(part), func(a *openapi3.SchemaRef) bool {
			return slices.ContainsFunc(allParts(a.Value), is)
		})
	})
}

// readings returns each value that a server may take the text for.
func (x textual) readings(arrays bool) (values []any) {
	var whole, splitFirst, splitLast []string
	for _, text := range x.texts {
		whole = append(whole, x.unescape(text))
		if text != "" {
			splitLast = append(splitLast, strings.Split(x.unescape(text), x.separator)...)
			for element := range strings.SplitSeq(text, x.separator) {
				splitFirst = append(splitFirst, x.unescape(element))
			}
		}
	}
	var lists [][]string
	if arrays {
		lists = [][]string{splitFirst, splitLast, whole}
	}
	for _, read := range []func(string) any{asString, asNumber, asBoolean, asJSON} {
		for _, text := range whole {
			values = append(values, read(text))
		}
		for _, elements := range lists {
			array := []any{}
			for _, text := range elements {
				array = append(array, read(text))
			}
			values = append(values, array)
		}
	}
	return values
}

// Each of these leaves a text that it cannot read as a string.

func asString(text string) any { return text }

var numberText = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)

func asNumber(text string) any {
	if number := strings.TrimSpace(text); numberText.MatchString(number) {
		return json.Number(number)
	}
	return text
}

func asBoolean(text string) any {
	if b, err := strconv.ParseBool(text); err == nil {
		return b
	}
	return text
}

func asJSON(text string) any {
	if text != "" && !json.Valid([]byte(text)) {
		return text
	}
	value, _ := decodeJSON([]byte(text)) // null, for an empty text
	return value
}

func verbatim(text string) string { return text }

func unescapePath(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func unescapeQuery(text string) string { return unescapePath(strings.ReplaceAll(text, "+", " ")) }

// textsByName splits a query or a form at each separator. It unescapes only the names.
func textsByName(encoded, separator string) map[string][]string {
	texts := map[string][]string{}
	for pair := range strings.SplitSeq(encoded, separator) {
		name, text, _ := strings.Cut(strings.TrimSpace(pair), "=")
		texts[unescapeQuery(name)] = append(texts[unescapeQuery(name)], text)
	}
	return texts
}
