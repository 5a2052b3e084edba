package httpfuzz

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// draw makes a request in three steps: valid values, perhaps one flaw, and then their encoding.
// It draws every parameter, so that a saved case means the same whatever the common header holds.
func (op *operation) draw(t *fuzz.T, m *memory, common http.Header) Request {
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
	b.addFlaw(t)

	d := draft{Request: Request{Method: op.method, Path: op.template}}
	for i, p := range op.parameters {
		if value, ok := values[i].json(); ok && !isGiven(p, common) {
			d.addParameter(t, p, value)
		}
	}
	if value, ok := body.json(); ok {
		d.setBody(t, contentType, media, value)
	}
	return d.finish(t)
}

func (op *operation) parameterSlot(p *openapi3.Parameter) slot {
	s := slot{name: p.Name, schema: parameterSchema(p), examples: examples(p.Example, p.Examples)}
	if p.In == openapi3.ParameterInPath {
		before, _, _ := strings.Cut(op.template, "{"+p.Name+"}")
		s.inPath, s.owner = true, path.Base(before)
	}
	return s
}

func parameterSchema(p *openapi3.Parameter) *openapi3.Schema {
	for _, media := range p.Content { // at most one
		return schemaOf(media.Schema)
	}
	return schemaOf(p.Schema)
}

// isGiven reports whether a parameter's value is not to be made up: the caller has one, or it describes the message.
func isGiven(p *openapi3.Parameter, common http.Header) bool {
	if p.In == openapi3.ParameterInCookie {
		return hasCookie(strings.Join(common["Cookie"], ";"), p.Name)
	}
	_, given := common[http.CanonicalHeaderKey(p.Name)]
	return p.In == openapi3.ParameterInHeader && given || isHeader(p, "Accept", "Content-Type", "Content-Length", "Transfer-Encoding")
}

// isHeader reports whether p is the header with one of the names.
func isHeader(p *openapi3.Parameter, names ...string) bool {
	return p.In == openapi3.ParameterInHeader && slices.Contains(names, http.CanonicalHeaderKey(p.Name))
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
