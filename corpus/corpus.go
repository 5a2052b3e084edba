// Package corpus reads, writes and converts the inputs of Go fuzz targets.
//
// An [Entry] is one input. It has two encodings: the `go test fuzz v1` text that Go keeps under testdata/fuzz, and
// the raw bytes that libFuzzer and its relatives use.
package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// Arg is the set of types that a fuzz function can take.
type Arg interface {
	[]byte | string | bool | float32 | float64 |
		int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

// A Value is one argument of a fuzz function. The zero Value is an empty []byte.
// Values are equal under == when they have the same type and the same bits, so a NaN equals itself.
type Value struct {
	kind arg.Kind
	data string
}

// ValueOf returns v as a Value.
func ValueOf[T Arg](v T) Value {
	kind, data := arg.Encode(reflect.ValueOf(v))
	return Value{kind, string(data)}
}

// As returns the T that v holds, or false if it holds another type.
func As[T Arg](v Value) (T, bool) {
	var out T
	if v.kind.Type() != reflect.TypeFor[T]() {
		return out, false
	}
	v.kind.Decode(reflect.ValueOf(&out).Elem(), []byte(v.data))
	return out, true
}

// Type returns the value's Go type, such as "[]byte" or "int32".
func (v Value) Type() string { return v.kind.String() }

// An Entry is one input: a value for each of a fuzz function's arguments.
type Entry []Value

// Types returns the Go type of each value.
func (e Entry) Types() []string { return e.signature().Names() }

// Name returns the name that `go test` gives the entry's file, which depends on the values alone.
func (e Entry) Name() string {
	sum := sha256.Sum256(e.Marshal())
	return hex.EncodeToString(sum[:8])
}

// Raw returns the entry as one byte string, which [FromRaw] turns back into the same entry.
//
// A lone string or []byte is encoded as itself. Otherwise a header comes first, with a field for each value in order:
// a number is little-endian at its own width (8 bytes for int and uint), a bool is one byte, and a string or []byte
// is its length in four bytes, except that the last of those has no field. Their contents follow, in order.
func (e Entry) Raw() []byte {
	args := make([][]byte, len(e))
	for i, v := range e {
		args[i] = []byte(v.data)
	}
	return e.signature().Join([]byte{}, args)
}

// FromRaw decodes any byte string as an entry of the given Go types; it fails only for an unknown type.
// A short header is filled with zeros, a length is taken modulo one more than the bytes that are left, and an odd
// byte is true.
func FromRaw(raw []byte, types ...string) (Entry, error) {
	signature := make(arg.Signature, len(types))
	for i, name := range types {
		kind, ok := arg.KindNamed(name)
		if !ok {
			return nil, fmt.Errorf("a fuzz function cannot take type %q", name)
		}
		signature[i] = kind
	}
	e := make(Entry, len(types))
	for i, data := range signature.Split(nil, raw) {
		e[i] = Value{signature[i], string(data)}
		if signature[i] == arg.Bool {
			e[i] = ValueOf(data[0]&1 != 0)
		}
	}
	return e, nil
}

func (e Entry) signature() arg.Signature {
	s := make(arg.Signature, len(e))
	for i, v := range e {
		s[i] = v.kind
	}
	return s
}
