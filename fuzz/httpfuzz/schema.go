package httpfuzz

import (
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// slot is a place in a request that takes a value.
type slot struct {
	name     string
	schema   *openapi3.Schema
	examples []any // beside the schema's own
	depth    int
	inPath   bool
	owner    string // if inPath, the segment before
}

// node is a drawn value, in a form that a flaw can still change.
type node struct {
	slot
	value    any // unless there are members or elements
	members  map[string]*node
	elements []*node
	absent   bool
}

// json returns the value, or false if there is none.
func (n *node) json() (any, bool) {
	switch {
	case n == nil || n.absent:
		return nil, false
	case n.members != nil:
		object := map[string]any{}
		for name, member := range n.members {
			if value, ok := member.json(); ok {
				object[name] = value
			}
		}
		return object, true
	case n.elements != nil:
		array := []any{}
		for _, element := range n.elements {
			if value, ok := element.json(); ok {
				array = append(array, value)
			}
		}
		return array, true
	}
	return n.value, true
}

// builder draws the values of one request.
type builder struct {
	memory *memory
	nodes  []*node
}

// Each of these shrinks to false.
var (
	optional  = fuzz.Bool()
	mostly    = chance(4, 1)
	sometimes = chance(1, 4)
	rarely    = chance(1, 9)
)

func chance(yes, no int) fuzz.Gen[bool] {
	return fuzz.Either(slices.Concat(times(no, fuzz.OneOf(false)), times(yes, fuzz.OneOf(true)))...)
}

// times gives an alternative its weight by repeating it. A fuzzer's bytes know nothing
// of the weights of [fuzz.Weighted], and would make most requests invalid.
func times[G any](n int, alternative G) []G { return slices.Repeat([]G{alternative}, n) }

const (
	// A schema may hold itself, so past either limit a value gets only what it requires.
	fullDepth = 5
	fullNodes = 200
	// maxDepth ends a schema that requires itself, which no value satisfies.
	maxDepth = 12
	// An array with no bound has no edge worth reaching, and stays short. A bound
	// further than mostItems is too large to send often.
	usualItems, mostItems = 5, 100
)

func (b *builder) full(s slot) bool { return s.depth >= fullDepth || len(b.nodes) >= fullNodes }

func (b *builder) draw(t *fuzz.T, s slot) *node { return b.values(s).Draw(t, s.name) }

func (b *builder) values(s slot) fuzz.Gen[*node] {
	return fuzz.Custom(func(t *fuzz.T) *node {
		n := &node{slot: s}
		n.schema = flatten(t, s.schema, 0)
		b.nodes = append(b.nodes, n)
		switch kind := typeOf(n.schema); {
		case s.depth > maxDepth:
		case n.schema.PermitsNull() && (b.full(s) || rarely.Draw(t, "null")):
		case n.schema.Const != nil:
			n.value = n.schema.Const
		case len(n.schema.Enum) > 0:
			n.value = fuzz.OneOf(n.schema.Enum...).Draw(t, "enum")
		case kind == openapi3.TypeObject:
			b.drawMembers(t, n)
		case kind == openapi3.TypeArray:
			b.drawElements(t, n)
		default:
			n.value = b.drawScalar(t, n.slot)
		}
		return n
	})
}

func (b *builder) drawMembers(t *fuzz.T, n *node) {
	n.members = map[string]*node{}
	names := slices.AppendSeq(slices.Clone(n.schema.Required), maps.Keys(n.schema.Properties))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		member := slot{name: name, schema: schemaOf(n.schema.Properties[name]), depth: n.depth + 1}
		for _, example := range n.allExamples() {
			if object, ok := example.(map[string]any); ok && object[name] != nil {
				member.examples = append(member.examples, object[name])
			}
		}
		if !member.schema.ReadOnly && (slices.Contains(n.schema.Required, name) || !b.full(n.slot) && optional.Draw(t, name)) {
			n.members[name] = b.draw(t, member)
		}
	}
	if extra := n.schema.AdditionalProperties.Schema; extra != nil && !b.full(n.slot) {
		const few = 3
		for _, name := range fuzz.Distinct(fuzz.String(1, 8), 0, few).Draw(t, "names") {
			if n.schema.Properties[name] == nil {
				n.members[name] = b.draw(t, slot{schema: extra.Value, depth: n.depth + 1})
			}
		}
	}
}

func (b *builder) drawElements(t *fuzz.T, n *node) {
	element := slot{name: n.name, schema: schemaOf(n.schema.Items), depth: n.depth + 1}
	for _, example := range n.allExamples() {
		array, _ := example.([]any)
		element.examples = append(element.examples, array...)
	}
	least, most := lengths(n.schema.MinItems, n.schema.MaxItems, usualItems, mostItems)
	if b.full(n.slot) {
		most = least
	}
	if !n.schema.UniqueItems {
		n.elements = fuzz.Slice(b.values(element), least, most).Draw(t, "items")
		return
	}
	n.elements = fuzz.DistinctBy(b.values(element), least, most, func(n *node) string {
		value, _ := n.json()
		return mustEncode(t, value)
	}).Draw(t, "items")
}

// lengths returns a schema's bounds on a length, at most widest apart, or usual apart if there is no upper one.
func lengths(lower uint64, upper *uint64, usual, widest uint64) (least, most int) {
	if upper == nil {
		return int(lower), int(lower + usual)
	}
	return int(lower), int(lower + min(widest, max(*upper, lower)-lower))
}

func (s slot) allExamples() []any {
	all := slices.Concat(s.examples, s.schema.Examples, []any{s.schema.Example, s.schema.Default})
	return slices.DeleteFunc(all, func(v any) bool { return v == nil })
}

var anySchema = openapi3.NewSchema()

func schemaOf(ref *openapi3.SchemaRef) *openapi3.Schema {
	if ref == nil {
		return anySchema
	}
	return ref.Value
}

// typeOf returns a schema's first type other than null, or the one that its keywords imply, or "".
func typeOf(s *openapi3.Schema) string {
	for _, name := range s.Type.Slice() {
		if name != openapi3.TypeNull {
			return name
		}
	}
	switch {
	case len(s.Properties) > 0 || len(s.Required) > 0:
		return openapi3.TypeObject
	case s.Items != nil:
		return openapi3.TypeArray
	case s.Type.Is(openapi3.TypeNull):
		return openapi3.TypeNull
	}
	return ""
}

// flatten chooses among oneOf and anyOf, and merges the choice and allOf into one schema.
func flatten(t *fuzz.T, s *openapi3.Schema, depth int) *openapi3.Schema {
	if len(s.AllOf)+len(s.OneOf)+len(s.AnyOf) == 0 || depth > maxDepth {
		return s
	}
	merged, parts := *s, slices.Clone(s.AllOf)
	for _, alternatives := range []openapi3.SchemaRefs{s.OneOf, s.AnyOf} {
		if len(alternatives) > 0 {
			chosen := fuzz.OneOf(alternatives...).Draw(t, "alternative")
			parts = append(parts, chosen, discriminate(s.Discriminator, chosen.Ref))
		}
	}
	for _, part := range parts {
		merge(&merged, flatten(t, schemaOf(part), depth+1))
	}
	return &merged
}

// discriminate returns a schema that names the chosen alternative, or nil if none is needed.
func discriminate(d *openapi3.Discriminator, ref string) *openapi3.SchemaRef {
	tags := tagsOf(d, ref)
	if tags == nil {
		return nil
	}
	tag := openapi3.NewSchema().WithProperty(d.PropertyName, openapi3.NewStringSchema().WithEnum(tags[len(tags)-1]))
	return tag.WithRequired([]string{d.PropertyName}).NewRef()
}

// tagsOf returns the values of a discriminator that name an alternative: the schema's own name, then those of the mapping.
func tagsOf(d *openapi3.Discriminator, ref string) (tags []string) {
	if d == nil || ref == "" {
		return nil
	}
	if _, mapped := d.Mapping[path.Base(ref)]; !mapped {
		tags = append(tags, path.Base(ref))
	}
	for _, key := range slices.Sorted(maps.Keys(d.Mapping)) {
		if path.Base(d.Mapping[key].Ref) == path.Base(ref) {
			tags = append(tags, key)
		}
	}
	return tags
}

// merge adds the keywords of from that into lacks. It changes nothing that into shares with the spec.
func merge(into, from *openapi3.Schema) {
	properties := openapi3.Schemas{}
	maps.Copy(properties, from.Properties)
	for name, own := range into.Properties {
		if other := properties[name]; other != nil {
			own = (&openapi3.Schema{AllOf: openapi3.SchemaRefs{own, other}}).NewRef()
		}
		properties[name] = own
	}
	into.Properties, into.Required = properties, slices.Concat(into.Required, from.Required)
	into.MinLength, into.MinItems = max(into.MinLength, from.MinLength), max(into.MinItems, from.MinItems)

	target, source := reflect.ValueOf(into).Elem(), reflect.ValueOf(from).Elem()
	for i := range target.NumField() {
		if field := target.Field(i); field.CanSet() && field.IsZero() {
			field.Set(source.Field(i))
		}
	}
}
