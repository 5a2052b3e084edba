// Package arg holds the arguments of a fuzz function as bytes, and joins them into one byte string.
//
// It is compiled into workers, so it imports only the standard library.
package arg

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
)

// A Kind is one of the 15 types that a fuzz function can take.
type Kind uint8

// The kinds. A byte is a Uint8 and a rune is an Int32.
const (
	Bytes Kind = iota
	String
	Bool
	Int
	Int8
	Int16
	Int32
	Int64
	Uint
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
)

var types = [...]reflect.Type{
	Bytes:   reflect.TypeFor[[]byte](),
	String:  reflect.TypeFor[string](),
	Bool:    reflect.TypeFor[bool](),
	Int:     reflect.TypeFor[int](),
	Int8:    reflect.TypeFor[int8](),
	Int16:   reflect.TypeFor[int16](),
	Int32:   reflect.TypeFor[int32](),
	Int64:   reflect.TypeFor[int64](),
	Uint:    reflect.TypeFor[uint](),
	Uint8:   reflect.TypeFor[uint8](),
	Uint16:  reflect.TypeFor[uint16](),
	Uint32:  reflect.TypeFor[uint32](),
	Uint64:  reflect.TypeFor[uint64](),
	Float32: reflect.TypeFor[float32](),
	Float64: reflect.TypeFor[float64](),
}

// int and uint are 8 bytes on every machine, so that stored inputs mean the same on all.
var widths = [len(types)]int{
	Bool: 1, Int8: 1, Uint8: 1,
	Int16: 2, Uint16: 2,
	Int32: 4, Uint32: 4, Float32: 4,
	Int: 8, Uint: 8, Int64: 8, Uint64: 8, Float64: 8,
}

// KindOf returns the kind of a type.
func KindOf(t reflect.Type) (Kind, bool) {
	i := slices.Index(types[:], t)
	return Kind(i), i >= 0
}

// KindNamed returns the kind that Go source spells as name.
func KindNamed(name string) (Kind, bool) {
	switch name {
	case "[]byte":
		return Bytes, true
	case "byte":
		return Uint8, true
	case "rune":
		return Int32, true
	}
	i := slices.IndexFunc(types[:], func(t reflect.Type) bool { return t.String() == name })
	return Kind(i), i >= 0
}

// Type returns the kind's Go type.
func (k Kind) Type() reflect.Type { return types[k] }

func (k Kind) String() string {
	if k == Bytes {
		return "[]byte"
	}
	return types[k].String()
}

// Width returns how many bytes a value takes, or 0 for Bytes and String, whose length varies.
func (k Kind) Width() int { return widths[k] }

// Signed reports whether k is a signed integer.
func (k Kind) Signed() bool { return Int <= k && k <= Int64 }

// Float reports whether k is a floating-point number.
func (k Kind) Float() bool { return k == Float32 || k == Float64 }

// Bits returns the little-endian number in b, which is at most 8 bytes long.
func Bits(b []byte) uint64 {
	var word [8]byte
	copy(word[:], b)
	return binary.LittleEndian.Uint64(word[:])
}

// SignedBits is like [Bits] for a two's complement number.
func SignedBits(b []byte) int64 { return SignExtend(Bits(b), len(b)) }

// SignExtend returns the two's complement number in the low width bytes of x.
func SignExtend(x uint64, width int) int64 {
	unused := 64 - 8*width
	return int64(x) << unused >> unused
}

// PutBits fills b with the low bytes of bits, least significant first.
func PutBits(b []byte, bits uint64) {
	for i := range b {
		b[i] = byte(bits >> (8 * i))
	}
}

// FloatOf returns the float32 or float64 in b, by its length.
func FloatOf(b []byte) float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(uint32(Bits(b))))
	}
	return math.Float64frombits(Bits(b))
}

// PutFloat fills b with x as a float32 or a float64, by its length.
func PutFloat(b []byte, x float64) {
	if len(b) == 4 {
		PutBits(b, uint64(math.Float32bits(float32(x))))
		return
	}
	PutBits(b, math.Float64bits(x))
}

// Encode returns the kind and the bytes of v, whose type must have a kind.
func Encode(v reflect.Value) (Kind, []byte) {
	k, _ := KindOf(v.Type())
	b := make([]byte, k.Width())
	switch {
	case k == Bytes:
		b = append(b, v.Bytes()...)
	case k == String:
		b = append(b, v.String()...)
	case k == Bool:
		if v.Bool() {
			b[0] = 1
		}
	case k == Float32:
		// Widening to a float64 would change a signalling NaN.
		PutBits(b, uint64(math.Float32bits(v.Interface().(float32))))
	case k == Float64:
		PutFloat(b, v.Float())
	case k.Signed():
		PutBits(b, uint64(v.Int()))
	default:
		PutBits(b, v.Uint())
	}
	return k, b
}

// Decode stores the value that b holds in v, which must be addressable and of kind k. A []byte shares b's memory.
func (k Kind) Decode(v reflect.Value, b []byte) {
	switch {
	case k == Bytes:
		v.SetBytes(b)
	case k == String:
		v.SetString(string(b))
	case k == Bool:
		v.SetBool(b[0]&1 != 0)
	case k == Float32:
		*v.Addr().Interface().(*float32) = math.Float32frombits(uint32(Bits(b)))
	case k == Float64:
		v.SetFloat(FloatOf(b))
	case k.Signed():
		v.SetInt(SignedBits(b))
	default:
		v.SetUint(Bits(b))
	}
}
