package httpfuzz

import (
	"cmp"
	"maps"
	"mime/multipart"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// draw makes a request in three steps: valid values, perhaps one flaw, and then their encoding.
func (op *operation) draw(t *fuzz.T, m *memory) Request {
	b := &builder{memory: m}
	values := make([]*node, len(op.parameters))
	for i, p := range op.parameters {
		if p.Required || optional.Draw(t, p.Name) {
			values[i] = b.draw(t, op.parameterSlot(p))
		}
	}
	var body *node
	contentType, media := op.bodyType()
	if media != nil && (op.RequestBody.Value.Required || mostly.Draw(t, "body")) {
		body = b.draw(t, slot{schema: schemaOf(media.Schema), examples: examples(media.Example, media.Examples)})
	}
	b.spoil(t)

	d := draft{Request: Request{Method: op.method, Path: op.template}}
	for i, p := range op.parameters {
		if value, ok := values[i].json(); ok {
			d.addParameter(t, p, value)
		}
	}
	if value, ok := body.json(); ok {
		d.setBody(t, contentType, value)
	}
	return d.finish(t)
}

func (op *operation) parameterSlot(p *openapi3.Parameter) slot {
	s := slot{name: p.Name, schema: schemaOf(p.Schema), examples: examples(p.Example, p.Examples)}
	for _, media := range p.Content { // at most one
		s.schema = schemaOf(media.Schema)
	}
	if p.In == openapi3.ParameterInPath {
		before, _, _ := strings.Cut(op.template, "{"+p.Name+"}")
		s.inPath, s.owner = true, path.Base(before)
	}
	return s
}

func examples(single any, named openapi3.Examples) []any {
	var values []any
	if single != nil {
		values = append(values, single)
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if value := named[name].Value.Value; value != nil {
			values = append(values, value)
		}
	}
	return values
}

// bodyType returns the media type that requests use: JSON if the operation takes it, then a form, then any.
func (op *operation) bodyType() (string, *openapi3.MediaType) {
	if op.RequestBody == nil || len(op.RequestBody.Value.Content) == 0 {
		return "", nil
	}
	content := op.RequestBody.Value.Content
	types := slices.Sorted(maps.Keys(content))
	i := slices.IndexFunc(types, isJSON)
	if i < 0 {
		i = max(0, slices.Index(types, formType))
	}
	if strings.Contains(types[i], "*") {
		return "application/json", content[types[i]]
	}
	return types[i], content[types[i]]
}

func (d *draft) setBody(t *fuzz.T, contentType string, value any) {
	switch base := baseType(contentType); {
	case isJSON(contentType):
		d.Body = mustEncode(t, value)
	case base == formType:
		var pairs []string
		for _, f := range exploded(t, "", value) {
			pairs = append(pairs, pair(f.name, f.text))
		}
		d.Body, contentType = strings.Join(pairs, "&"), formType
	case base == multipartType:
		d.Body, contentType = multipartBody(exploded(t, "", value))
	default:
		d.Body = plainText(t, value)
	}
	if contentType != "application/json" {
		d.addHeader("Content-Type", contentType)
	}
}

func multipartBody(form []formField) (body, contentType string) {
	// The boundary is fixed, so that a case always gives the same request.
	// Neither it nor a write to a strings.Builder can fail.
	var text strings.Builder
	w := multipart.NewWriter(&text)
	_ = w.SetBoundary("gnaw-5f0c2b7e91d4")
	for _, f := range form {
		_ = w.WriteField(f.name, f.text)
	}
	_ = w.Close()
	return text.String(), w.FormDataContentType()
}

func (d *draft) addParameter(t *fuzz.T, p *openapi3.Parameter, value any) {
	if len(p.Content) > 0 {
		value = mustEncode(t, value)
	}
	how, _ := p.SerializationMethod() // the spec is valid
	words := flattened(t, value, how.Explode)
	switch p.In {
	case openapi3.ParameterInPath:
		d.fill(p.Name, pathSegment(p.Name, how.Style, words))
	case openapi3.ParameterInHeader:
		d.addHeader(p.Name, strings.Join(words, ","))
	case openapi3.ParameterInCookie:
		d.addCookie(p.Name, words)
	case openapi3.ParameterInQuery:
		d.addQuery(t, p.Name, how, value)
	}
}

// pathSegment keeps clear of what would send the request to another route: a slash, dots alone, or nothing.
func pathSegment(name, style string, words []string) string {
	text := strings.ReplaceAll(strings.Join(words, ","), "/", "-")
	if strings.Trim(text, ".") == "" {
		text += "a"
	}
	text = strings.ReplaceAll(escape(text), "%2C", ",")
	switch style {
	case openapi3.SerializationLabel:
		return "." + text
	case openapi3.SerializationMatrix:
		return ";" + name + "=" + text
	}
	return text
}

func (d *draft) addCookie(name string, words []string) {
	cookie := name + "=" + escape(strings.Join(words, ","))
	if earlier := d.Header.Get("Cookie"); earlier != "" {
		cookie = earlier + "; " + cookie
		d.Header.Del("Cookie")
	}
	d.addHeader("Cookie", cookie)
}

func (d *draft) addQuery(t *fuzz.T, name string, how *openapi3.SerializationMethod, value any) {
	if !how.Explode && how.Style != openapi3.SerializationDeepObject {
		separators := map[string]string{openapi3.SerializationSpaceDelimited: "%20", openapi3.SerializationPipeDelimited: "%7C"}
		words := flattened(t, value, false)
		for i := range words {
			words[i] = escape(words[i])
		}
		d.query = append(d.query, escape(name)+"="+strings.Join(words, cmp.Or(separators[how.Style], ",")))
		return
	}
	for _, f := range exploded(t, name, value) {
		if how.Style == openapi3.SerializationDeepObject {
			f.name = name + "[" + f.name + "]"
		}
		d.query = append(d.query, pair(f.name, f.text))
	}
}

type formField struct{ name, text string }

// exploded returns a field for each element of an array, and for each member of an object.
func exploded(t *fuzz.T, name string, value any) (form []formField) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			form = append(form, exploded(t, key, value[key])...)
		}
	case []any:
		for _, element := range value {
			form = append(form, formField{name, plainText(t, element)})
		}
	default:
		form = append(form, formField{name, plainText(t, value)})
	}
	return form
}

// flattened returns the words of a value that is written as one list.
func flattened(t *fuzz.T, value any, explode bool) (words []string) {
	_, isObject := value.(map[string]any)
	for _, f := range exploded(t, "", value) {
		switch {
		case !isObject:
			words = append(words, f.text)
		case explode:
			words = append(words, f.name+"="+f.text)
		default:
			words = append(words, f.name, f.text)
		}
	}
	return words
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
