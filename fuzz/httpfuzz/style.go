package httpfuzz

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func serialization(p *openapi3.Parameter) *openapi3.SerializationMethod {
	how, _ := p.SerializationMethod() // the spec is valid
	return how
}

// separator returns what stands between the elements of an array that is written as one text.
func separator(how *openapi3.SerializationMethod) string {
	switch {
	case how.Style == openapi3.SerializationSpaceDelimited:
		return " "
	case how.Style == openapi3.SerializationPipeDelimited:
		return "|"
	case how.Style == openapi3.SerializationLabel && how.Explode:
		return "."
	}
	return ","
}

func (d *draft) addParameter(t *fuzz.T, p *openapi3.Parameter, value any) {
	for contentType := range p.Content { // at most one
		value = textAs(t, contentType, value)
	}
	switch how := serialization(p); p.In {
	case openapi3.ParameterInPath:
		d.fill(p.Name, pathSegment(t, p.Name, how, value))
	case openapi3.ParameterInHeader:
		d.addHeader(p.Name, strings.Join(words(t, value, how.Explode, verbatim), ","))
	case openapi3.ParameterInCookie:
		for _, f := range styled(t, p.Name, how, value, escapeAround) {
			d.addCookie(f.name + "=" + f.text)
		}
	case openapi3.ParameterInQuery:
		for _, f := range styled(t, p.Name, how, value, escapeAround) {
			d.query = append(d.query, escape(f.name)+"="+f.text)
		}
	}
}

func (d *draft) addCookie(cookie string) {
	if earlier := d.Header.Get("Cookie"); earlier != "" {
		cookie = earlier + "; " + cookie
		d.Header.Del("Cookie")
	}
	d.addHeader("Cookie", cookie)
}

// pathSegment keeps clear of what would send the request to another route: a slash, dots alone, or nothing.
func pathSegment(t *fuzz.T, name string, how *openapi3.SerializationMethod, value any) string {
	write := func(text string) string { return escapeAround(strings.ReplaceAll(text, "/", "-")) }
	var segment string
	switch how.Style {
	case openapi3.SerializationMatrix:
		for _, f := range styled(t, name, how, value, write) {
			segment += strings.TrimSuffix(";"+write(f.name)+"="+f.text, "=")
		}
		return cmp.Or(segment, ";"+write(name))
	case openapi3.SerializationLabel:
		segment = "."
	}
	segment += strings.Join(words(t, value, how.Explode, write), separator(how))
	if strings.Trim(segment, ".") == "" {
		segment += "a"
	}
	return segment
}

type formField struct{ name, text string }

// styled returns the fields of a value in a style that has names. It passes only their texts through write.
func styled(t *fuzz.T, name string, how *openapi3.SerializationMethod, value any, write func(string) string) (form []formField) {
	deep := how.Style == openapi3.SerializationDeepObject
	if !how.Explode && !deep {
		between := separator(how)
		if between != "," {
			between = write(between)
		}
		return []formField{{name, strings.Join(words(t, value, false, write), between)}}
	}
	members, isObject := value.(object)
	if !isObject {
		for _, element := range elementsOf(value) {
			form = append(form, formField{name, write(plainText(t, element))})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		inner := key
		if deep {
			inner = name + "[" + key + "]"
		}
		form = append(form, styled(t, inner, how, members[key], write)...)
	}
	return form
}

// words returns the words of a value that is written as one list.
func words(t *fuzz.T, value any, explode bool, write func(string) string) (list []string) {
	members, isObject := value.(object)
	if !isObject {
		for _, element := range elementsOf(value) {
			list = append(list, write(plainText(t, element)))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if text := write(plainText(t, members[key])); explode {
			list = append(list, write(key)+"="+text)
		} else {
			list = append(list, write(key), text)
		}
	}
	return list
}

// elementsOf takes any value but an array as its only element.
func elementsOf(value any) []any {
	if array, ok := value.([]any); ok {
		return array
	}
	return []any{value}
}

// textAs writes a value as JSON if the media type is, and otherwise as plain text.
func textAs(t *fuzz.T, contentType string, value any) string {
	if isJSON(contentType) {
		return mustEncode(t, value)
	}
	return plainText(t, value)
}

// plainText writes a value where there are no types.
func plainText(t *fuzz.T, value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return mustEncode(t, value)
}
