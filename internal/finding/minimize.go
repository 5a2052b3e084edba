package finding

import (
	"math"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/arg"
	"github.com/gnaw-fuzz/gnaw/internal/shrink"
)

// Minimize returns the simplest input that it can find for which fails holds, as it does for input.
// It asks about no input twice. To stop it early, return false from then on.
func Minimize(input corpus.Entry, fails func(corpus.Entry) bool) corpus.Entry {
	verdicts := map[string]bool{string(input.Raw()): true}
	// Simplifying one argument can free another, so the passes go on until none changes anything.
	for before := corpus.Entry(nil); !slices.Equal(before, input); {
		before = input
		for i, v := range before {
			kind, _ := arg.KindNamed(v.Type())
			simplify(kind, corpus.Entry{v}.Raw(), func(data []byte) bool {
				value, _ := corpus.FromRaw(data, v.Type())
				candidate := slices.Concat(input[:i], value, input[i+1:])
				key := string(candidate.Raw())
				if _, asked := verdicts[key]; !asked {
					verdicts[key] = fails(candidate)
				}
				if verdicts[key] {
					input = candidate
				}
				return verdicts[key]
			})
		}
	}
	return input
}

// simplify offers ever simpler values of one argument to accept.
func simplify(kind arg.Kind, data []byte, accept func([]byte) bool) {
	acceptBits := func(bits uint64) bool {
		b := make([]byte, kind.Width())
		arg.PutBits(b, bits)
		return accept(b)
	}
	switch {
	case kind.Width() == 0:
		makePlain(shrink.Slice(data, accept), accept)
	case kind.Float():
		shrink.Float(arg.FloatOf(data), func(x float64) bool {
			b := make([]byte, kind.Width())
			arg.PutFloat(b, x)
			return accept(b)
		})
	case kind.Signed():
		shrink.Int(arg.SignedBits(data), func(n int64) bool {
			// The negation of the least value does not fit.
			return n <= math.MaxInt64>>(64-8*kind.Width()) && acceptBits(uint64(n))
		})
	default:
		shrink.Uint(arg.Bits(data), acceptBits)
	}
}

// makePlain turns the bytes that do not matter into a's and 0's, so that those that do stand out, and makes printable
// what it can of the rest.
func makePlain(data []byte, accept func([]byte) bool) {
	for i, c := range data {
		candidates := "a0"
		switch {
		case c == 'a' || c == '0':
			continue
		case '1' <= c && c <= '9':
			candidates = "0"
		case c < ' ' || c > '~':
			candidates = "a0 !"
		}
		for _, plain := range []byte(candidates) {
			if candidate := slices.Concat(data[:i], []byte{plain}, data[i+1:]); accept(candidate) {
				data = candidate
				break
			}
		}
	}
}
