package worker

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// chunkSize is how much memory is allocated at once for the copies of small inputs.
const chunkSize = 32 << 10

// A caller calls a fuzz function with the arguments that an input encodes.
type caller struct {
	// The two common signatures are called directly, which is ten times cheaper than reflection.
	onBytes  func(*testing.T, []byte)
	onString func(*testing.T, string)
	data     []byte

	fn        reflect.Value
	signature arg.Signature
	values    []reflect.Value // the T, then the arguments
	parts     [][]byte

	chunk []byte
}

func newCaller(fn reflect.Value) *caller {
	c := &caller{fn: fn, values: make([]reflect.Value, 1)}
	c.onBytes, _ = reflect.TypeAssert[func(*testing.T, []byte)](c.fn)
	c.onString, _ = reflect.TypeAssert[func(*testing.T, string)](c.fn)
	for i := 1; i < c.fn.Type().NumIn(); i++ {
		kind, _ := arg.KindOf(c.fn.Type().In(i)) // f.Fuzz has refused any other type.
		c.signature = append(c.signature, kind)
		c.values = append(c.values, reflect.New(kind.Type()).Elem())
	}
	return c
}

// Describe returns the target's signature and its seeds from f.Add.
func Describe(target Target) wire.Hello {
	hello := wire.Hello{Signature: newCaller(target.Func).signature}
	for i, seed := range target.Seeds {
		kinds, parts := make(arg.Signature, len(seed)), make([][]byte, len(seed))
		for j, v := range seed {
			kinds[j], parts[j] = arg.Encode(v)
		}
		if !slices.Equal(kinds, hello.Signature) {
			hello.Problem = fmt.Sprintf("f.Add gives seed#%d the types %v, but the fuzz function takes %v", i, kinds, hello.Signature)
			break
		}
		hello.Seeds = append(hello.Seeds, kinds.Join(nil, parts))
	}
	return hello
}

// load decodes the arguments from a copy of the input, which the target may change or keep.
func (c *caller) load(input []byte) {
	c.data = c.clone(input)
	if c.onBytes != nil || c.onString != nil {
		return
	}
	c.parts = c.signature.Split(c.parts[:0], c.data)
	for i, kind := range c.signature {
		kind.Decode(c.values[1+i], c.parts[i])
	}
}

func (c *caller) call(t *testing.T) {
	switch {
	case c.onBytes != nil:
		c.onBytes(t, c.data)
	case c.onString != nil:
		c.onString(t, unsafe.String(unsafe.SliceData(c.data), len(c.data)))
	default:
		c.values[0] = reflect.ValueOf(t)
		c.fn.Call(c.values)
	}
}

// clone returns a copy of b that has no spare capacity, so that slicing past its end panics.
func (c *caller) clone(b []byte) []byte {
	// A slice that Go allocates starts on a word, and code that casts one with unsafe relies on it.
	size := (len(b) + 7) &^ 7
	if size >= len(c.chunk) {
		c.chunk = make([]byte, max(size, chunkSize))
	}
	clone := c.chunk[:len(b):len(b)]
	c.chunk = c.chunk[size:]
	copy(clone, b)
	return clone
}
