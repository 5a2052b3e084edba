package finding

import (
	"bytes"
	"context"
	"crypto/sha256"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/property/shrink"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// Minimize returns the simplest input that it can find for which fails holds, as it does for input.
// It asks about no input twice, and returns the best so far once ctx is done.
func Minimize(ctx context.Context, input corpus.Entry, fails func(corpus.Entry) bool) corpus.Entry {
	// Every candidate is simpler than the last that failed, so only those that passed can come up again.
	passed := map[[sha256.Size]byte]bool{}
	take := func(candidate corpus.Entry) bool {
		key := sha256.Sum256(candidate.Raw())
		if passed[key] || !slices.Equal(candidate, input) && !fails(candidate) {
			passed[key] = true
			return false
		}
		input = candidate
		return true
	}
	// Simplifying one argument can free another, so the passes go on until none changes anything.
	for before := corpus.Entry(nil); !slices.Equal(before, input); {
		before = input
		for i, v := range before {
			kind, _ := arg.KindNamed(v.Type())
			simplify(ctx, kind, corpus.Entry{v}.Raw(), func(data []byte) bool {
				if ctx.Err() != nil {
					return true // This ends a search in a few steps, where refusing has it copy the data for each byte.
				}
				value, _ := corpus.FromRaw(data, v.Type())
				return take(slices.Concat(input[:i], value, input[i+1:]))
			})
		}
	}
	return input
}

// simplify offers ever simpler values of one argument to accept.
func simplify(ctx context.Context, kind arg.Kind, data []byte, accept func([]byte) bool) {
	acceptBits := func(bits uint64) bool {
		b := make([]byte, kind.Width())
		arg.PutBits(b, bits)
		return accept(b)
	}
	switch {
	case kind.Width() == 0:
		makePlain(ctx, dropWords(shrink.Slice(blankRuns(data, accept), accept), accept), accept)
	case kind.Float():
		acceptFloat := func(x float64) bool {
			b := make([]byte, kind.Width())
			arg.PutFloat(b, x)
			return accept(b)
		}
		x := arg.FloatOf(data)
		if math.IsNaN(x) && acceptFloat(math.NaN()) {
			x = math.NaN() // Its payload seldom matters.
		}
		shrink.Float(x, acceptFloat)
	case kind.Signed():
		shrink.Int(arg.SignedBits(data), func(n int64) bool {
			// The negation of the least value does not fit.
			return n <= math.MaxInt64>>(64-8*kind.Width()) && acceptBits(uint64(n))
		})
	default:
		shrink.Uint(arg.Bits(data), acceptBits)
	}
}

// short is the length up to which an argument is worked on word by word.
const short = 128

// blankRuns deletes runs of a long argument, from long to short, or else fills them with a's. Of a record with a fixed
// size nothing can go, but all cuts of one length from a run of a's are the same candidate, and so cost one try.
func blankRuns(data []byte, accept func([]byte) bool) []byte {
	const shortest = 4
	for run := len(data) / 2; run >= shortest && len(data) > short; run /= 2 {
		for end := len(data); end >= run; end -= run {
			before, after := data[:end-run], data[end:]
			if cut := slices.Concat(before, after); accept(cut) {
				data = cut
			} else if blank := slices.Concat(before, bytes.Repeat([]byte("a"), run), after); accept(blank) {
				data = blank
			}
		}
	}
	return data
}

// tokens matches a word, or one of the other bytes.
var tokens = regexp.MustCompile(`(?s)\w+|.`)

// dropWords deletes a few whole words with what is between them, as `;key=value` is, or all from one of them on. Cuts
// that ignore words break such a part, or leave half of it.
func dropWords(data []byte, accept func([]byte) bool) []byte {
	const mostTokens = 6
	if len(data) > short || !utf8.Valid(data) || slices.Contains(data, 0) {
		return data
	}
	spans := tokens.FindAllIndex(data, -1)
	for first := range slices.Backward(spans) {
		for last := len(spans) - 1; last >= first; last-- {
			from, to := spans[first][0], spans[last][1]
			// Single bytes have been tried.
			if to-from > last-first+1 && (to == len(data) || last-first < mostTokens) {
				if shorter := slices.Concat(data[:from], data[to:]); accept(shorter) {
					return dropWords(shorter, accept)
				}
			}
		}
	}
	return data
}

// makePlain turns the bytes that do not matter into a's, so that those that do stand out. Of the rest, it makes what
// it can a 0, or at least printable. Every byte tries a first, so that one bug gives one input from different starts.
func makePlain(ctx context.Context, data []byte, accept func([]byte) bool) {
	for i, c := range data {
		if ctx.Err() != nil {
			return
		}
		candidates := "a0"
		if c < ' ' || c > '~' {
			candidates = "a0 !"
		}
		for _, plain := range []byte(candidates) {
			if plain == c {
				break
			}
			if candidate := slices.Concat(data[:i], []byte{plain}, data[i+1:]); accept(candidate) {
				data = candidate
				break
			}
		}
	}
}
