package httpfuzz

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// direction is which way a value travels, which decides what its schema demands.
type direction int

const (
	inRequest direction = iota
	inReply
)

// object is a JSON Schema, or a map of them.
type object = map[string]any

// A translator writes the schemas of OpenAPI 3.0 and 3.1 as the definitions of one JSON Schema.
//
// A server that accepts an invalid request fails the case, so a request is invalid only beyond doubt: null may
// stand for whatever is optional, as it does in encoding/json, oneOf may match twice, and most formats are annotations.
type translator struct {
	direction   direction
	bounds      exactBounds
	names       map[variant]string
	definitions object
}

// variant is a schema as a part of an object, of whose properties some do not travel in this direction.
type variant struct {
	schema *openapi3.Schema
	exempt string
}

// writeOnlyName is the definition that stands for a writeOnly property in a reply.
const writeOnlyName = "writeOnly"

var isNull = object{"type": "null"}

func refTo(name string) object { return object{"$ref": "#/$defs/" + name} }

func orNull(schema any) object { return object{"if": isNull, "else": schema} }

// define returns the name of a schema's definition.
func (tr *translator) define(s *openapi3.Schema, exempt []string) string {
	key := variant{s, strings.Join(exempt, "\x00")}
	if _, ok := tr.names[key]; !ok {
		name := strconv.Itoa(len(tr.names))
		tr.names[key] = name // first, since a schema may hold itself
		tr.definitions[name] = tr.translate(s, exempt)
	}
	return tr.names[key]
}

func (tr *translator) ref(s *openapi3.SchemaRef, exempt ...string) object {
	return refTo(tr.define(s.Value, exempt))
}

func (tr *translator) refs(schemas openapi3.SchemaRefs, exempt ...string) (refs []any) {
	for _, s := range schemas {
		refs = append(refs, tr.ref(s, exempt...))
	}
	return refs
}

// optional is ref for a place that may be left empty.
func (tr *translator) optional(s *openapi3.SchemaRef) object {
	if tr.direction == inRequest {
		return orNull(tr.ref(s))
	}
	return tr.ref(s)
}

// plainKeywords mean the same in OpenAPI and in JSON Schema, and hold no schema.
var plainKeywords = strings.Fields(`type enum const pattern minLength maxLength minItems maxItems
	minContains maxContains minProperties maxProperties dependentRequired`)

func (tr *translator) translate(s *openapi3.Schema, exempt []string) any {
	if s.Always != nil {
		return *s.Always
	}
	marshalled, _ := s.MarshalYAML() // it only fills a map
	out := marshalled.(object)
	maps.DeleteFunc(out, func(keyword string, _ any) bool { return !slices.Contains(plainKeywords, keyword) })
	// Go's regular expressions are not those that the format "regex" means.
	if tr.direction == inReply && s.Format != "regex" || s.Format == "date" || s.Format == "date-time" {
		out["format"] = s.Format
	}
	tr.addBounds(out, s)
	tr.addSubschemas(out, s)
	exempt = tr.addProperties(out, s, exempt)
	tr.addParts(out, s, exempt)
	if s.Nullable {
		return orNull(out)
	}
	return out
}

func (tr *translator) addBounds(out object, s *openapi3.Schema) {
	add := func(keyword, exclusiveKeyword string, bound *float64, exclusive openapi3.ExclusiveBound) {
		if exclusive.IsTrue() {
			keyword = exclusiveKeyword
		}
		if bound != nil {
			out[keyword] = tr.bounds.of(bound)
		}
		if exclusive.Value != nil {
			out[exclusiveKeyword] = tr.bounds.of(exclusive.Value)
		}
	}
	add("minimum", "exclusiveMinimum", s.Min, s.ExclusiveMin)
	add("maximum", "exclusiveMaximum", s.Max, s.ExclusiveMax)
	if s.MultipleOf != nil && *s.MultipleOf > 0 {
		out["multipleOf"] = *s.MultipleOf
	}
}

func (tr *translator) addSubschemas(out object, s *openapi3.Schema) {
	for keyword, sub := range map[string]*openapi3.SchemaRef{
		"not": s.Not, "if": s.If, "then": s.Then, "else": s.Else, "contains": s.Contains, "propertyNames": s.PropertyNames,
	} {
		if sub != nil {
			out[keyword] = tr.ref(sub)
		}
	}
	for keyword, sub := range map[string]openapi3.BoolSchema{
		"items": {Schema: s.Items}, "additionalProperties": s.AdditionalProperties,
		"unevaluatedItems": s.UnevaluatedItems, "unevaluatedProperties": s.UnevaluatedProperties,
	} {
		if sub.Schema != nil {
			out[keyword] = tr.optional(sub.Schema)
		} else if sub.Has != nil {
			out[keyword] = *sub.Has
		}
	}
	for keyword, subs := range map[string]openapi3.Schemas{"patternProperties": s.PatternProperties, "dependentSchemas": s.DependentSchemas} {
		byName := object{}
		for name, sub := range subs {
			byName[name], out[keyword] = tr.ref(sub), byName
		}
	}
	if len(s.PrefixItems) > 0 {
		out["prefixItems"] = tr.refs(s.PrefixItems)
	}
}

// addProperties returns the names of those that do not travel in this direction, with the ones that it was given.
// A server may ignore a readOnly property in a request, but must not send one that is writeOnly.
func (tr *translator) addProperties(out object, s *openapi3.Schema, exempt []string) []string {
	for _, part := range allParts(s) {
		for name, property := range part.Properties {
			if tr.direction.leavesOut(property.Value) {
				exempt = append(slices.Clip(exempt), name)
			}
		}
	}
	exempt = sortedSet(exempt)
	properties := object{}
	for name, property := range s.Properties {
		switch out["properties"] = properties; {
		case slices.Contains(exempt, name) && tr.direction == inRequest:
			properties[name] = true
		case slices.Contains(exempt, name):
			properties[name] = refTo(writeOnlyName)
		case slices.Contains(s.Required, name):
			properties[name] = tr.ref(property)
		default:
			properties[name] = tr.optional(property)
		}
	}
	if required := slices.DeleteFunc(sortedSet(s.Required), func(name string) bool { return slices.Contains(exempt, name) }); len(required) > 0 {
		out["required"] = required
	}
	return exempt
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (d direction) leavesOut(property *openapi3.Schema) bool {
	return slices.ContainsFunc(allParts(property), func(s *openapi3.Schema) bool {
		return d == inRequest && s.ReadOnly || d == inReply && s.WriteOnly
	})
}

// allParts returns s, and each schema that its allOf brings in.
func allParts(s *openapi3.Schema) []*openapi3.Schema {
	parts := []*openapi3.Schema{s}
	for i := 0; i < len(parts); i++ {
		for _, part := range parts[i].AllOf {
			if !slices.Contains(parts, part.Value) {
				parts = append(parts, part.Value)
			}
		}
	}
	return parts
}

// addParts adds allOf, anyOf and oneOf, and uniqueItems as a part of allOf.
func (tr *translator) addParts(out object, s *openapi3.Schema, exempt []string) {
	var all []any
	if s.UniqueItems {
		all = append(all, object{"format": uniqueFormat.Name})
	}
	for _, part := range s.AllOf {
		if slices.ContainsFunc(alternativesOf(part.Value), func(a *openapi3.SchemaRef) bool { return a.Value == s }) {
			// s extends a schema that lists it as an alternative. Choosing again would never end.
			base := *part.Value
			base.OneOf, base.AnyOf = nil, nil
			part = base.NewRef()
		}
		all = append(all, tr.ref(part, exempt...))
	}
	if len(s.AnyOf) > 0 {
		out["anyOf"] = tr.refs(s.AnyOf, exempt...)
	}
	switch {
	case len(s.OneOf) == 0:
	case s.Discriminator != nil || tr.direction == inRequest:
		all = append(all, object{"anyOf": tr.refs(s.OneOf, exempt...)})
	default:
		out["oneOf"] = tr.refs(s.OneOf, exempt...)
	}
	if s.Discriminator != nil && len(alternativesOf(s)) > 0 {
		all = append(all, tr.discriminated(s, exempt)...)
	}
	if all != nil {
		out["allOf"] = all
	}
}

func alternativesOf(s *openapi3.Schema) openapi3.SchemaRefs { return slices.Concat(s.OneOf, s.AnyOf) }

// discriminated returns schemas that hold an object to the alternative that it names.
func (tr *translator) discriminated(s *openapi3.Schema, exempt []string) (all []any) {
	tagged := func(tags []string) object {
		name := s.Discriminator.PropertyName
		return object{"required": []string{name}, "properties": object{name: object{"enum": tags}}}
	}
	var known []string
	for _, alternative := range alternativesOf(s) {
		if tags := tagsOf(s.Discriminator, alternative.Ref); len(tags) > 0 {
			all, known = append(all, object{"if": tagged(tags), "then": tr.ref(alternative, exempt...)}), append(known, tags...)
		}
	}
	if len(s.Discriminator.Mapping) > 0 && len(all) == len(alternativesOf(s)) {
		return append(all, tagged(known))
	}
	return append(all, object{"required": []string{s.Discriminator.PropertyName}})
}
