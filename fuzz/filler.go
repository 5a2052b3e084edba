package fuzz

import (
	"math"
	"reflect"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// The bounds of what Struct generates. They keep a value small enough to run
// often: a tree at its limits has a few thousand nodes.
const (
	maxElements       = 16
	maxNestedElements = 3 // within a recursive type
	maxNesting        = 8
)

// spanned marks a part's extent for the shrinker, as Gen.generate does.
func spanned(fill filler) filler {
	return func(t *T, v reflect.Value) {
		t.source.Begin()
		fill(t, v)
		t.source.End()
	}
}

// scalarFiller returns nil for a type that has parts.
func scalarFiller(typ reflect.Type) filler {
	float := func(t *T, bits int) float64 { return t.source.Float(math.Inf(-1), math.Inf(1), true, bits == 32) }
	switch zero := reflect.Zero(typ); {
	case typ.Kind() == reflect.Bool:
		return func(t *T, v reflect.Value) { v.SetBool(t.source.Bool()) }
	case zero.CanInt():
		lo, hi := integerBounds(typ.Bits(), true)
		return func(t *T, v reflect.Value) { v.SetInt(int64(t.source.Int(lo, hi, true))) }
	case zero.CanUint():
		lo, hi := integerBounds(typ.Bits(), false)
		return func(t *T, v reflect.Value) { v.SetUint(t.source.Int(lo, hi, false)) }
	case zero.CanFloat():
		return func(t *T, v reflect.Value) { v.SetFloat(float(t, typ.Bits())) }
	case zero.CanComplex():
		return func(t *T, v reflect.Value) { v.SetComplex(complex(float(t, typ.Bits()/2), float(t, typ.Bits()/2))) }
	case typ.Kind() == reflect.String:
		return func(t *T, v reflect.Value) { v.SetString(t.source.String(choice.Unicode, 0, unbounded)) }
	case typ.Kind() == reflect.Slice && typ.Elem() == reflect.TypeFor[byte]():
		return func(t *T, v reflect.Value) { v.SetBytes(t.source.Bytes(0, unbounded)) }
	}
	return nil
}

func pointerFiller(elem filler) filler {
	return func(t *T, v reflect.Value) {
		if t.descend(t.recursion.depth < maxNesting) {
			v.Set(reflect.New(v.Type().Elem()))
			elem(t, v.Elem())
		}
	}
}

func (t *T) elementLimit() int {
	switch {
	case t.recursion.depth == 0:
		return maxElements
	case t.recursion.depth < maxNesting:
		return maxNestedElements
	}
	return 0
}

// listFiller fills an array or a slice. An empty slice stays nil.
func listFiller(elem filler) filler {
	return func(t *T, v reflect.Value) {
		if v.Kind() == reflect.Array {
			for i := range v.Len() {
				elem(t, v.Index(i))
			}
			return
		}
		for elements := t.source.Repeat(0, t.elementLimit()); elements.More(); {
			v.Grow(1)
			v.SetLen(v.Len() + 1)
			elem(t, v.Index(v.Len()-1))
		}
		v.SetCap(v.Len())
	}
}

// mapFiller fills a map. An empty one stays nil.
func mapFiller(typ reflect.Type, key, elem filler) filler {
	generate := func(t *T, typ reflect.Type, fill filler) reflect.Value {
		v := reflect.New(typ).Elem()
		fill(t, v)
		return v
	}
	keys := Gen[reflect.Value]{func(t *T) reflect.Value { return generate(t, typ.Key(), key) }}
	return func(t *T, v reflect.Value) {
		distinct(t, keys, 0, t.elementLimit(), reflect.Value.Interface, func(k reflect.Value) {
			if v.IsNil() {
				v.Set(reflect.MakeMap(typ))
			}
			v.SetMapIndex(k, generate(t, typ.Elem(), elem))
		})
	}
}
