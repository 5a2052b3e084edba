package importer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	headers "github.com/AdaLogics/go-fuzz-headers"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

func TestDecode(t *testing.T) {
	mixed := arg.Signature{arg.String, arg.Int16, arg.Bytes, arg.Bool}
	for _, c := range []struct {
		layout    Layout
		signature arg.Signature
		data      string
		want      string
	}{
		{Raw, arg.Signature{arg.String}, "abc", `[string("abc")]`},
		{V1, mixed, "\x00\x00\x00\x02hi" + "\x01\x02\x01" + "\x00\x00\x00\x01x" + "\x02", `[string("hi") int16(258) []byte("x") bool(true)]`},
		{V1, arg.Signature{arg.Uint16}, "\x01\x02\x00", `[uint16(513)]`},
		{V1, arg.Signature{arg.Bytes}, "\x00\x00\x00\x00abcd", `[[]byte("ab")]`}, // 30 modulo 4
		{V1, arg.Signature{arg.String}, "\x00\x00\x00\x05abcd", `[]`},
		{V1, arg.Signature{arg.Uint16}, "\x01\x02", `[]`},
		{V2, arg.Signature{arg.Bytes}, "wabc", `[[]byte("abc")]`},
		{V2, mixed, "\xff\xfe" + "\x03" + "\x01\x03" + "abcdefghi", `[string("ab") int16(-2) []byte("cdefghi") bool(true)]`},
		{V2, mixed, "\x00\x01" + "\x02" + "\x00\x00" + "abcde", `[string("ab") int16(1) []byte("cde") bool(false)]`},
		{V2, mixed, "\x01", `[string("") int16(256) []byte("") bool(false)]`},
	} {
		if got := fmt.Sprint(c.layout.Decode([]byte(c.data), c.signature)); got != c.want {
			t.Errorf("%s of %q as %v: got %s, want %s", c.layout, c.data, c.signature, got, c.want)
		}
	}
}

func value[T corpus.Arg](v T, err error) (corpus.Value, error) { return corpus.ValueOf(v), err }

// consume reads one argument with the library that the first layout is made of.
func consume(c *headers.ConsumeFuzzer, k arg.Kind) (corpus.Value, error) {
	switch {
	case k == arg.Bytes:
		return value(c.GetBytes())
	case k == arg.String:
		return value(c.GetString())
	case k == arg.Bool:
		return value(c.GetBool())
	case k == arg.Float32:
		return value(c.GetFloat32())
	case k == arg.Float64:
		return value(c.GetFloat64())
	case k.Width() == 1:
		return value(c.GetByte())
	case k.Width() == 2:
		return value(c.GetUint16())
	case k.Width() == 4:
		return value(c.GetUint32())
	}
	return value(c.GetUint64())
}

// FuzzLayouts checks the first layout against go-fuzz-headers, and that the second loses and invents no byte.
func FuzzLayouts(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		kinds, data := make([]byte, 1+r.IntN(3)), make([]byte, r.IntN(40))
		for i := range kinds {
			kinds[i] = byte(r.IntN(2) * r.IntN(256)) // Half are a []byte.
		}
		for i := range data {
			data[i] = byte(r.IntN(3) / 2 * r.IntN(8)) // Lengths must be small to fit.
		}
		f.Add(kinds, data)
	}
	f.Fuzz(func(t *testing.T, kinds, data []byte) {
		if len(kinds) == 0 {
			t.Skip("a target takes an argument")
		}
		var s arg.Signature
		var want corpus.Entry
		complete, header := true, 0
		consumer := headers.NewConsumer(data)
		for _, b := range kinds {
			k := arg.Kind(b) % (arg.Float64 + 1)
			v, err := consume(consumer, k)
			s, want, complete, header = append(s, k), append(want, v), complete && err == nil, header+max(k.Width(), 1)
		}
		if got := V1.Decode(data, s); (got != nil) != complete || complete && !slices.Equal(got.Raw(), want.Raw()) {
			t.Errorf("v1 as %v: got %v, want %v (complete: %t)", s, got, want, complete)
		}
		shared := V2.Decode(data, s).Raw()[s.Overhead():]
		if want := data[min(header, len(data)):]; (slices.Contains(s, arg.Bytes) || slices.Contains(s, arg.String)) && !slices.Equal(shared, want) {
			t.Errorf("v2 as %v shares out %q, want %q", s, shared, want)
		}
	})
}
