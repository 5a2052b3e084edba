package choice_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// ask makes choices of a source, and returns what a generator would see.
type ask func(*choice.Source) any

func signed(lo, hi int64) ask {
	return func(s *choice.Source) any { return int64(s.Int(uint64(lo), uint64(hi), true)) }
}

func unsigned(lo, hi uint64) ask { return func(s *choice.Source) any { return s.Int(lo, hi, false) } }

func float(lo, hi float64, nan, narrow bool) ask {
	return func(s *choice.Source) any { return s.Float(lo, hi, nan, narrow) }
}

func text(a *choice.Alphabet, lo, hi int) ask {
	return func(s *choice.Source) any { return s.String(a, lo, hi) }
}

func blob(lo, hi int) ask { return func(s *choice.Source) any { return string(s.Bytes(lo, hi)) } }

func boolean(s *choice.Source) any { return s.Bool() }

func length(lo, hi int) ask {
	return func(s *choice.Source) any {
		n := 0
		for r := s.Repeat(lo, hi); r.More(); {
			n++
		}
		return n
	}
}

var digits = choice.NewAlphabet([]choice.Range{{'0', '9'}})

// These are stored data: a change here changes the meaning of every saved case.
func TestGoldenEncoding(t *testing.T) {
	for _, c := range []struct {
		name      string
		ask       ask
		data      string
		want      any
		canonical string // if it differs from data
	}{
		{"true", boolean, "\x01", true, ""},
		{"an even byte is false", boolean, "\x06", false, "\x00"},
		{"one value takes no byte", signed(7, 7), "", int64(7), ""},
		{"one byte", signed(0, 255), "\xc8", int64(200), ""},
		{"one byte with a sign", signed(-100, 100), "\xfe", int64(-2), ""},
		{"two bytes", signed(-200, 200), "\x38\xff", int64(-200), ""},
		{"four bytes", signed(0, 100_000), "\xa0\x86\x01\x00", int64(100_000), ""},
		{"eight bytes", unsigned(0, math.MaxUint64), "\x08\x07\x06\x05\x04\x03\x02\x01", uint64(0x0102030405060708), ""},
		{"a short integer", signed(0, 100_000), "\x05", int64(5), "\x05\x00\x00\x00"},
		{"out of bounds", signed(1, 22), "\x64", int64(1 + 100%22), "\x0d"},
		{"zero is the simplest", signed(-9, -3), "\x00", int64(-3), "\xfd"},
		{"float64", float(-2, 2, false, false), "\x00\x00\x00\x00\x00\x00\xf8\x3f", 1.5, ""},
		{"float32", float(-2, 2, false, true), "\x00\x00\xc0\x3f", 1.5, ""},
		{"float out of bounds", float(0, 8, false, true), "\x00\x00\x00\xc0", 6.0, "\x00\x00\xc0\x40"},
		{"string", text(choice.Unicode, 0, 9), "año\xfd", "año", ""},
		{"string at the end", text(choice.Unicode, 0, 9), "año", "año", "año\xfd"},
		{"string too long", text(choice.Unicode, 0, 2), "años\xfd", "añ", "añ\xfd"},
		{"string too short", text(choice.Unicode, 3, 9), "x\xfd", "xaa", "xaa\xfd"},
		{"string of one length", text(choice.Unicode, 2, 2), "añ", "añ", ""},
		{"invalid UTF-8 is Latin-1", text(choice.Unicode, 0, 9), "\xf1\xfd", "ñ", "ñ\xfd"},
		{"outside the alphabet", text(digits, 0, 9), "1a\xfd", "17", "17\xfd"},
		{"bytes", blob(0, 9), "\x00\xff\xfd", "\x00\xff", ""},
		{"bytes with escapes", blob(0, 9), "\xfc\xfd\xfc\xfc\xfd", "\xfd\xfc", ""},
		{"a lone escape", blob(0, 9), "\xfcx\xfd", "\xfcx", "\xfc\xfcx\xfd"},
		{"bytes of one length", blob(3, 3), "\xfd\xfc", "\xfd\xfc\x00", "\xfd\xfc\x00"},
		{"elements", length(0, 9), "\x01\x01\x00", 2, ""},
		{"a multiple of 8 stops", length(0, 9), "\x07\x10", 1, "\x01\x00"},
		{"forced elements take no byte", length(2, 3), "\x01", 3, ""},
	} {
		var s choice.Source
		s.Decode([]byte(c.data))
		if got := c.ask(&s); got != c.want {
			t.Errorf("%s: %q decodes to %#v, want %#v", c.name, c.data, got, c.want)
		}
		if c.canonical == "" {
			c.canonical = c.data
		}
		if got := choice.Encode(s.Case().Choices); string(got) != c.canonical {
			t.Errorf("%s: it encodes as %q, want %q", c.name, got, c.canonical)
		}
	}
}

func ordered[V int | int64 | uint64 | float32 | float64](g fuzz.Gen[V], t *fuzz.T) (lo, hi V) {
	a, b := g.Draw(t, "a"), g.Draw(t, "b")
	return min(a, b), max(a, b)
}

// asks generates lists of choices of every kind, with all sorts of bounds.
var asks = fuzz.Slice(fuzz.Either(
	fuzz.OneOf[ask](boolean),
	fuzz.Custom(func(t *fuzz.T) ask { return signed(ordered(fuzz.AnyInt[int64](), t)) }),
	fuzz.Custom(func(t *fuzz.T) ask { return unsigned(ordered(fuzz.AnyInt[uint64](), t)) }),
	fuzz.Custom(func(t *fuzz.T) ask { return blob(ordered(fuzz.Int(0, 20), t)) }),
	fuzz.Custom(func(t *fuzz.T) ask { return length(ordered(fuzz.Int(0, 20), t)) }),
	fuzz.Custom(func(t *fuzz.T) ask {
		lo, hi := ordered(fuzz.Int(0, 20), t)
		return text(fuzz.OneOf(choice.Unicode, digits).Draw(t, "alphabet"), lo, hi)
	}),
	fuzz.Custom(func(t *fuzz.T) ask {
		lo, hi := ordered(fuzz.Float(math.Inf(-1), math.Inf(1)), t)
		return float(lo, hi, false, false)
	}),
	fuzz.Custom(func(t *fuzz.T) ask {
		lo, hi := ordered(fuzz.Float[float32](-math.MaxFloat32, math.MaxFloat32), t)
		return float(float64(lo), float64(hi), false, true)
	}),
	fuzz.Map(fuzz.Bool(), func(narrow bool) ask { return float(math.Inf(-1), math.Inf(1), true, narrow) }),
), 1, 8)

func run(s *choice.Source, asks []ask) []choice.Choice {
	for _, ask := range asks {
		ask(s)
	}
	return s.Case().Choices
}

func decode(data []byte, asks []ask) []choice.Choice {
	var s choice.Source
	s.Decode(data)
	return run(&s, asks)
}

func requireValid(t *fuzz.T, choices []choice.Choice) {
	t.Helper()
	for _, c := range choices {
		if !c.Valid() {
			t.Fatalf("out of bounds: %+v", c)
		}
	}
}

var options = []fuzz.Option{fuzz.Seed(1), fuzz.Cases(2000)}

func FuzzEveryByteStringDecodes(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		asks := asks.Draw(t, "asks")
		choices := decode(fuzz.Bytes(0, 100).Draw(t, "data"), asks)
		requireValid(t, choices)
		fuzz.Equal(t, decode(choice.Encode(choices), asks), choices)
	}, options...)
}

func FuzzMissingBytesGiveTheSimplest(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		first, rest := asks.Draw(t, "first"), asks.Draw(t, "rest")
		given := decode(fuzz.Bytes(0, 100).Draw(t, "data"), first)
		missing := decode(choice.Encode(given), slices.Concat(first, rest))[len(given):]
		if other := decode(fuzz.Bytes(0, 100).Draw(t, "other"), rest); choice.Compare(other, missing) < 0 {
			t.Fatalf("%+v is simpler than %+v", other, missing)
		}
	}, options...)
}

func FuzzEveryCaseEncodes(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		asks := asks.Draw(t, "asks")
		var s choice.Source
		s.Seed(fuzz.AnyInt[uint64]().Draw(t, "seed"), 1)
		s.Random()
		choices := run(&s, asks)
		requireValid(t, choices)
		fuzz.Equal(t, decode(choice.Encode(choices), asks), choices)
	}, options...)
}

func FuzzValuesAreVerbatim(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		asks := []ask{text(choice.Unicode, 0, 50), signed(math.MinInt64, math.MaxInt64)}
		word, n := fuzz.String(0, 50).Draw(t, "word"), fuzz.AnyInt[uint64]().Draw(t, "n")
		var s choice.Source
		s.Replay(choice.Script{Choices: []choice.Choice{{Kind: choice.String, Text: word}, {N: n}}})
		data := choice.Encode(run(&s, asks))
		if !bytes.HasPrefix(data, []byte(word)) || !bytes.HasSuffix(data, binary.LittleEndian.AppendUint64(nil, n)) {
			t.Fatalf("the encoding is %q", data)
		}

		// What comparison feedback does: one word takes another's place, and nothing else changes.
		other := fuzz.String(0, 50).Draw(t, "other")
		after := decode([]byte(strings.Replace(string(data), word, other, 1)), asks)
		if after[0].Text != other || after[1].N != n {
			t.Fatalf("the case became %q, %d", after[0].Text, after[1].N)
		}
	}, options...)
}
