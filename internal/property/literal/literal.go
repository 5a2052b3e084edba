// Package literal writes a value as Go source.
package literal

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Literal is a value as one line of text.
type Literal struct {
	Text string
	// Exact reports whether Text is a Go expression with the value and its type.
	// If not, it is only for people to read.
	Exact bool
	// Imports holds the paths of the packages that Text names.
	Imports []string
}

// Of writes v as it would be written in the package with the import path destPkg.
func Of(v any, destPkg string) Literal {
	w := writer{destPkg: destPkg, exact: true, packages: map[string]string{}, seen: map[reference]bool{}}
	l := Literal{Text: w.value(reflect.ValueOf(v), unknown)}
	if l.Exact = w.exact; l.Exact {
		for _, path := range w.packages {
			l.Imports = append(l.Imports, path)
		}
		slices.Sort(l.Imports)
	}
	return l
}

// context is what the surrounding source already says of a value's type.
type context int

const (
	unknown context = iota // nothing: the value goes into an interface
	known                  // a constant converts by itself, as in a field
	elided                 // a composite literal needs no type either, as in an element
)

type writer struct {
	destPkg  string
	exact    bool
	packages map[string]string // path by name
	seen     map[reference]bool
}

type reference struct {
	address uintptr
	typ     reflect.Type
}

// inexact returns text that only describes a value.
func (w *writer) inexact(text string) string {
	w.exact = false
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}

func (w *writer) value(v reflect.Value, ctx context) string {
	if !v.IsValid() {
		return "nil"
	}
	if text, ok := w.special(v); ok {
		return text
	}
	switch v.Kind() {
	case reflect.Interface:
		return w.value(v.Elem(), unknown)
	case reflect.Struct:
		return w.composite(v, ctx, w.fields(v))
	case reflect.Array:
		return w.composite(v, ctx, w.elements(v))
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return w.reference(v, ctx)
	}
	text, natural := w.scalar(v)
	constant := v.Kind() == reflect.String || !strings.Contains(text, "math.")
	if v.Type() == natural || constant && ctx != unknown {
		return text
	}
	return w.convert(v.Type(), text)
}

// scalar returns an expression for v, and the type that the expression has by itself.
func (w *writer) scalar(v reflect.Value) (string, reflect.Type) {
	switch {
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), reflect.TypeFor[bool]()
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String()), reflect.TypeFor[string]()
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), reflect.TypeFor[int]()
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	case v.CanFloat():
		return w.float(v.Float(), v.Type().Bits()), reflect.TypeFor[float64]()
	}
	c, bits := v.Complex(), v.Type().Bits()/2
	return "complex(" + w.float(real(c), bits) + ", " + w.float(imag(c), bits) + ")", reflect.TypeFor[complex128]()
}

func (w *writer) float(f float64, bits int) string {
	switch {
	case math.IsNaN(f):
		return w.qualify("math", "math", "NaN()")
	case math.IsInf(f, 0):
		return w.qualify("math", "math", fmt.Sprintf("Inf(%g)", math.Copysign(1, f)))
	case f == 0 && math.Signbit(f):
		return w.qualify("math", "math", "Copysign(0, -1)")
	}
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func (w *writer) convert(t reflect.Type, text string) string {
	name := w.typeName(t)
	if t.Name() == "" && t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		name = "(" + name + ")"
	}
	return name + "(" + text + ")"
}

func (w *writer) reference(v reflect.Value, ctx context) string {
	switch {
	case v.IsNil() && ctx == unknown:
		return w.convert(v.Type(), "nil")
	case v.IsNil():
		return "nil"
	case v.Kind() != reflect.Pointer && v.Kind() != reflect.Slice && v.Kind() != reflect.Map:
		return w.inexact(v.Type().String())
	}
	// A literal cannot say that two references are one, nor close a cycle.
	ref := reference{v.Pointer(), v.Type()}
	if v.Kind() == reflect.Map || v.Type().Elem().Size() > 0 && (v.Kind() == reflect.Pointer || v.Len() > 0) {
		if w.seen[ref] {
			return w.inexact("(the same " + v.Type().String() + ")")
		}
		w.seen[ref] = true
	}
	switch {
	case v.Kind() == reflect.Pointer:
		return w.pointer(v, ctx)
	case v.Kind() == reflect.Map:
		return w.composite(v, ctx, w.entries(v))
	case v.Type().Elem() == reflect.TypeFor[byte]():
		return w.convert(v.Type(), strconv.Quote(string(v.Bytes())))
	}
	return w.composite(v, ctx, w.elements(v))
}

func (w *writer) pointer(v reflect.Value, ctx context) string {
	var text string
	switch elem := v.Elem(); {
	case elem.Kind() == reflect.Interface:
		text = "new(" + w.convert(elem.Type(), w.value(elem, known)) + ")"
	case elem.Kind() == reflect.Struct && elem.Type() != reflect.TypeFor[time.Time]():
		text = "&" + w.value(elem, unknown)
	default:
		text = "new(" + w.value(elem, unknown) + ")"
	}
	if v.Type().Name() != "" && ctx == unknown {
		return w.convert(v.Type(), text)
	}
	return text
}

func (w *writer) composite(v reflect.Value, ctx context, parts []string) string {
	body := "{" + strings.Join(parts, ", ") + "}"
	if ctx == elided {
		return body
	}
	return w.typeName(v.Type()) + body
}

func (w *writer) elements(v reflect.Value) []string {
	parts := make([]string, v.Len())
	for i := range parts {
		parts[i] = w.value(v.Index(i), elided)
	}
	return parts
}

func (w *writer) entries(v reflect.Value) []string {
	var parts []string
	for key, value := range v.Seq2() {
		parts = append(parts, w.value(key, elided)+": "+w.value(value, elided))
	}
	slices.Sort(parts)
	return parts
}

func (w *writer) fields(v reflect.Value) []string {
	var parts []string
	v = addressable(v)
	for i := range v.NumField() {
		if field, value := v.Type().Field(i), v.Field(i); !isZero(value) && field.Name != "_" {
			w.exact = w.exact && w.visible(field)
			parts = append(parts, field.Name+": "+w.value(Unlock(value), known))
		}
	}
	return parts
}

// isZero differs from reflect's in that -0 is not zero.
func isZero(v reflect.Value) bool {
	var parts []reflect.Value
	switch {
	case v.CanFloat():
		return math.Float64bits(v.Float()) == 0
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	case v.Kind() == reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, element)
		}
	}
	return v.IsZero() && !slices.ContainsFunc(parts, func(part reflect.Value) bool { return !isZero(part) })
}

func (w *writer) visible(field reflect.StructField) bool {
	return field.IsExported() || field.PkgPath == w.destPkg
}
