package corpus

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

const header = "go test fuzz v1"

// Marshal returns the entry as a `go test fuzz v1` file, byte for byte as Go writes it.
func (e Entry) Marshal() []byte {
	b := []byte(header + "\n")
	for _, v := range e {
		b = append(append(b, v.String()...), '\n')
	}
	return b
}

// String returns the value's line in a `go test fuzz v1` file, such as `int(-3)`. It holds only printable characters.
func (v Value) String() string {
	data := []byte(v.data)
	switch k := v.kind; {
	case k.Width() == 0:
		return fmt.Sprintf("%s(%q)", k, data)
	case k == arg.Bool:
		return fmt.Sprintf("bool(%t)", data[0] != 0)
	case k == arg.Uint8:
		return fmt.Sprintf("byte(%q)", data[0])
	case k == arg.Int32 && utf8.ValidRune(rune(arg.SignedBits(data))):
		return fmt.Sprintf("rune(%q)", rune(arg.SignedBits(data)))
	case k.Float():
		return v.floatString()
	case k.Signed():
		return fmt.Sprintf("%s(%d)", k, arg.SignedBits(data))
	default:
		return fmt.Sprintf("%s(%d)", k, arg.Bits(data))
	}
}

// MarshalText returns the same as [Value.String], so that an [Entry] is a list of such lines in JSON.
func (v Value) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

func (v Value) floatString() string {
	data := []byte(v.data)
	x := arg.FloatOf(data)
	switch {
	case math.IsNaN(x) && v != floatValue(v.kind, math.NaN()):
		// The text "NaN" stands for one bit pattern only.
		return fmt.Sprintf("math.Float%dfrombits(%#x)", 8*len(data), arg.Bits(data))
	case v.kind == arg.Float32:
		return fmt.Sprintf("float32(%v)", float32(x))
	}
	return fmt.Sprintf("float64(%v)", x)
}

func floatValue(k arg.Kind, x float64) Value {
	data := make([]byte, k.Width())
	arg.PutFloat(data, x)
	return Value{k, string(data)}
}

func bitsValue(k arg.Kind, bits uint64) Value {
	data := make([]byte, k.Width())
	arg.PutBits(data, bits)
	return Value{k, string(data)}
}
