package fuzz

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// An Override gives [Struct] the generator for a field or a type.
type Override struct {
	path string // empty for a type
	typ  reflect.Type
	fill filler
}

// filler generates into a settable zero value.
type filler func(t *T, v reflect.Value)

// Field makes [Struct] take a field from g. A path such as "Address.Zip" names a
// field within a field, through any pointers, slices, arrays and map values.
// It starts at the root: to reach every level of a recursive type, use [Type].
func Field[V any](path string, g Gen[V]) Override {
	o := Type(g)
	o.path = "." + path
	return o
}

// Type makes [Struct] take every value of type V from g, except in a [Field].
func Type[V any](g Gen[V]) Override {
	return Override{typ: reflect.TypeFor[V](), fill: func(t *T, v reflect.Value) {
		value := g.generate(t)
		v.Set(reflect.ValueOf(&value).Elem().Convert(v.Type()))
	}}
}

// plainStructs holds the Gen for each structKey without overrides, since a property may call Struct in every case.
var plainStructs sync.Map

type structKey struct {
	typ    reflect.Type
	caller uintptr
}

// Struct generates any value of type V, which is usually a struct, by reflection.
//
// Numbers take their whole range, with NaN and the infinities; times lie in the
// years 1 to 9999, in UTC; slices and maps hold up to 16 elements; pointers may
// be nil; and a recursive type nests up to 8 times. An interface, function or
// channel needs an override.
//
// It makes only values that its caller could write. Unexported fields are filled in the
// types of V's package if the call is in that package, and otherwise left zero. A type
// with no field to fill needs an override, or else stays zero with a warning if V's package declares it.
func Struct[V any](overrides ...Override) Gen[V] {
	var caller [1]uintptr
	runtime.Callers(2, caller[:])
	key := structKey{reflect.TypeFor[V](), caller[0]}
	if g, ok := plainStructs.Load(key); ok && len(overrides) == 0 {
		return g.(Gen[V])
	}
	fill, err := plan(key.typ, packageOf(frameOf(key.caller-1).Function), overrides)
	if err != nil {
		return invalid[V]("Struct[%v]: %v", key.typ, err)
	}
	g := Gen[V]{func(t *T) (v V) {
		fill(t, reflect.ValueOf(&v).Elem())
		return v
	}}
	if len(overrides) == 0 {
		plainStructs.Store(key, g)
	}
	return g
}

// planner works out once how to fill each part of a type.
type planner struct {
	pkgPath   string // the package that declares the type
	inside    bool   // the caller is in that package, and may set its unexported fields
	overrides []Override
	used      []bool
	planning  map[reflect.Type]*filler // the types that enclose the current one
	planned   map[reflect.Type]filler
	err       error
}

func plan(typ reflect.Type, caller string, overrides []Override) (filler, error) {
	p := planner{
		pkgPath: declaringPackage(typ), overrides: overrides, used: make([]bool, len(overrides)),
		planning: map[reflect.Type]*filler{}, planned: map[reflect.Type]filler{},
	}
	p.inside = p.pkgPath == caller
	fill := p.filler(typ, "")
	if i := slices.Index(p.used, false); i >= 0 && p.err == nil {
		if path := overrides[i].path; path != "" {
			return nil, fmt.Errorf("there is no field %s to override", path[1:])
		}
		return nil, fmt.Errorf("there is no value of type %v to override", overrides[i].typ)
	}
	return fill, p.err
}

// declaringPackage returns the package that declares typ, or the type of its elements.
func declaringPackage(typ reflect.Type) string {
	switch kind := typ.Kind(); {
	case typ.PkgPath() != "":
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		return declaringPackage(typ.Elem())
	case kind == reflect.Struct:
		for i := range typ.NumField() {
			if field := typ.Field(i); !field.IsExported() {
				return field.PkgPath
			}
		}
	}
	return typ.PkgPath()
}

func (p *planner) failf(path, format string, args ...any) filler {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
		if path != "" {
			p.err = fmt.Errorf("field %s: %w", path[1:], p.err)
		}
	}
	return nil
}

// override returns the last override that matches, or nil.
func (p *planner) override(matches func(Override) bool) *Override {
	var found *Override
	for i, o := range p.overrides {
		if matches(o) {
			found, p.used[i] = &o, true
		}
	}
	return found
}

func (p *planner) filler(typ reflect.Type, path string) filler {
	if o := p.override(func(o Override) bool { return o.path == "" && o.typ == typ }); o != nil {
		return o.fill
	}
	if p.overridesWithin(path) {
		return p.byKind(typ, path) // this one differs from others of its type
	}
	if fill, ok := p.planning[typ]; ok {
		return func(t *T, v reflect.Value) {
			t.enterRecursion()
			(*fill)(t, v)
			t.recursion.depth--
		}
	}
	if _, ok := p.planned[typ]; !ok {
		fill := new(filler)
		p.planning[typ] = fill
		*fill = p.byKind(typ, path)
		p.planned[typ] = *fill
		delete(p.planning, typ)
	}
	return p.planned[typ]
}

func (p *planner) byKind(typ reflect.Type, path string) filler {
	if typ == reflect.TypeFor[time.Time]() {
		return Type(Time(time.Time{}, time.Date(9999, time.December, 31, 23, 59, 59, 999_999_999, time.UTC))).fill
	}
	if fill := scalarFiller(typ); fill != nil {
		return spanned(fill)
	}
	switch typ.Kind() {
	case reflect.Struct:
		return spanned(p.structFiller(typ, path))
	case reflect.Pointer:
		return spanned(pointerFiller(p.filler(typ.Elem(), path)))
	case reflect.Array, reflect.Slice:
		return spanned(listFiller(p.filler(typ.Elem(), path)))
	case reflect.Map:
		return spanned(mapFiller(typ, p.filler(typ.Key(), path+"[key]"), p.filler(typ.Elem(), path)))
	}
	return p.failf(path, "the type %v needs a generator from Field or Type", typ)
}

func (p *planner) structFiller(typ reflect.Type, path string) filler {
	fills, filled := make([]filler, typ.NumField()), false
	for i := range typ.NumField() {
		field := typ.Field(i)
		fill, sets := p.fieldFiller(field, path+"."+field.Name)
		if fills[i] = fill; fill != nil && !field.IsExported() {
			fills[i] = func(t *T, v reflect.Value) { fill(t, literal.Unlock(v)) }
		}
		filled = filled || sets
	}
	// A lock is right as it is, but any other opaque value would silently go untested.
	var warning string
	switch {
	case filled || typ.Size() == 0 || strings.HasPrefix(typ.PkgPath()+"/", "sync/"):
	case typ.PkgPath() == p.pkgPath && path != "":
		warning = fmt.Sprintf("Struct leaves each %v zero, since it has no exported fields; give it a generator with Type", typ)
	default:
		return p.failf(path, "the type %v has no exported fields, and needs a generator from Field or Type", typ)
	}
	return func(t *T, v reflect.Value) {
		if warning != "" && t.stats != nil {
			t.stats.expected.count(extension.Expectation{Warning: warning}, false)
		}
		for i, fill := range fills {
			if fill != nil {
				fill(t, v.Field(i))
			}
		}
	}
}

// fieldFiller returns a filler, which may be nil, and whether that sets the field.
func (p *planner) fieldFiller(field reflect.StructField, path string) (fill filler, sets bool) {
	if o := p.override(func(o Override) bool { return o.path == path }); o != nil {
		if !o.typ.AssignableTo(field.Type) && (o.typ.Kind() != field.Type.Kind() || !o.typ.ConvertibleTo(field.Type)) {
			return p.failf(path, "its type is %v, but its generator makes %v", field.Type, o.typ), false
		}
		return o.fill, true
	}
	promotes := field.Anonymous && field.Type.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(field.Type), reflect.StructField.IsExported)
	switch {
	case field.Name == "_" || !field.IsExported() && field.PkgPath != p.pkgPath && !promotes:
		return nil, false
	case field.IsExported() || promotes || p.inside || p.overridesWithin(path):
		return p.filler(field.Type, path), true
	}
	return p.dropped(field.Type, path), false
}

func (p *planner) overridesWithin(path string) bool {
	return slices.ContainsFunc(p.overrides, func(o Override) bool { return strings.HasPrefix(o.path, path+".") })
}

// dropped returns a filler that makes a value's choices and sets nothing, or nil if the type has no generator.
// A type's encoding is thus the same in every package, and a saved case keeps its other fields.
func (p *planner) dropped(typ reflect.Type, path string) filler {
	inner := *p
	inner.inside, inner.err, inner.planned = true, nil, map[reflect.Type]filler{}
	fill := inner.filler(typ, path)
	if inner.err != nil {
		return nil
	}
	return func(t *T, _ reflect.Value) { fill(t, reflect.New(typ).Elem()) }
}
