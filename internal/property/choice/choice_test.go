package choice_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

func TestIntegerOrder(t *testing.T) {
	for _, want := range [][]int64{{0, 1, -1, 2, -2}, {0, 1, -1, 2, 3}, {0, 1, -1, -2, -3}, {5, 6, 7}, {-5, -6, -7}} {
		c := choice.Choice{Signed: true, Lo: uint64(slices.Min(want)), Hi: uint64(slices.Max(want))}
		for rank, n := range want {
			if c.SetRank(uint64(rank)); int64(c.N) != n || c.Rank() != uint64(rank) {
				t.Errorf("in %v, rank %d gives %d, of rank %d", want, rank, int64(c.N), c.Rank())
			}
		}
	}
	c := choice.Choice{Signed: true, Lo: 1 << 63, Hi: math.MaxInt64}
	if c.SetRank(math.MaxUint64); int64(c.N) != math.MinInt64 || c.Rank() != math.MaxUint64 {
		t.Errorf("the last int64 is %d, of rank %d", int64(c.N), c.Rank())
	}
}

func TestFloatOrder(t *testing.T) {
	var last []choice.Choice
	for _, f := range []float64{0, math.Copysign(0, -1), 1, -1, 2, 1e300, 0.5, 0.25, math.Inf(1), math.Inf(-1), math.NaN()} {
		c := choice.Choice{Kind: choice.Float, Lo: math.Float64bits(math.Inf(-1)), Hi: math.Float64bits(math.Inf(1))}
		if c.SetFloat(f); choice.Compare(last, []choice.Choice{c}) >= 0 {
			t.Errorf("%v is out of order", f)
		}
		last = []choice.Choice{c}
	}
}

func TestTextOrder(t *testing.T) {
	c := choice.Choice{Kind: choice.String, Hi: 2, Alphabet: choice.NewAlphabet([]choice.Range{{'0', '0'}, {'z', 'z'}, {'z', 'z'}})}
	var got []string
	for rank := range c.Size() {
		c.SetRank(rank)
		got = append(got, c.Text)
	}
	if want := []string{"", "z", "0", "zz", "z0", "0z", "00"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFenceKeepsLaterChoicesInPlace(t *testing.T) {
	script := []choice.Choice{{N: 1}, {N: 2}, {N: 3}}
	for draws, want := range map[int][]uint64{1: {1, 3}, 2: {1, 2, 3}, 3: {1, 2, 0, 3}} {
		var s choice.Source
		var got []uint64
		s.Replay(choice.Script{Choices: script, Fenced: true, Span: 0, End: 2})
		s.Begin()
		for range draws {
			got = append(got, s.Int(0, 9, false))
		}
		s.End()
		if got = append(got, s.Int(0, 9, false)); !slices.Equal(got, want) {
			t.Errorf("with %d draws in the span, got %v, want %v", draws, got, want)
		}
	}
}
