package httpfuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A validator checks values against the schemas of a spec. The loader's own would round numbers to a float64.
type validator struct {
	direction direction
	compiled  map[*openapi3.Schema]*jsonschema.Schema
}

func newValidator(doc *openapi3.T, bounds exactBounds, d direction) (*validator, error) {
	tr := translator{direction: d, bounds: bounds, names: map[variant]string{}, definitions: object{writeOnlyName: isNull}}
	names := map[*openapi3.Schema]string{anySchema: tr.define(anySchema, nil)}
	err := doc.WalkSchemas(func(_ string, s *openapi3.SchemaRef) error {
		names[s.Value] = tr.define(s.Value, nil)
		return nil
	})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(object{"$defs": tr.definitions})
	if err != nil {
		return nil, err
	}
	definitions, err := decodeJSON(text)
	if err != nil {
		return nil, err
	}
	const url = "gnaw:///schemas"
	compiler, v := newCompiler(), &validator{d, map[*openapi3.Schema]*jsonschema.Schema{}}
	if err := compiler.AddResource(url, definitions); err != nil {
		return nil, err
	}
	for s, name := range names {
		if v.compiled[s], err = compiler.Compile(url + "#/$defs/" + name); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func newCompiler() *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) { return regexp.Compile(goPattern(pattern)) })
	c.AssertFormat()
	for _, format := range ownFormats {
		c.RegisterFormat(format)
	}
	return c
}

// decodeJSON keeps numbers as they were written.
func decodeJSON(text []byte) (any, error) { return jsonschema.UnmarshalJSON(bytes.NewReader(text)) }

// check returns nil if any of the readings of a value fits the schema.
// Otherwise it returns how the first of the right type does not.
func (v *validator) check(schema *openapi3.Schema, readings ...any) (found *violation) {
	for _, value := range readings {
		var err *jsonschema.ValidationError
		invalid := errors.As(v.compiled[schema].Validate(value), &err)
		if !invalid {
			return nil
		}
		all := slices.DeleteFunc(violations(err, ""), func(x violation) bool { return x.rounding && v.direction == inRequest })
		if len(all) == 0 {
			return nil
		}
		if next := slices.MinFunc(all, violation.compare); found == nil || found.keyword == "type" && next.keyword != "type" {
			found = &next
		}
	}
	return found
}
