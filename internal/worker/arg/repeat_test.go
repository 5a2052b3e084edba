package arg

import (
	"slices"
	"strings"
	"testing"
)

func TestRepeat(t *testing.T) {
	for _, pieces := range [][]string{{"", "(", ""}, {"a=", "{a=", "1"}, {"x", "[", "0", "],", "y"}, {"", "ab", "", "c", ""}} {
		var parts [][]byte
		for _, piece := range pieces {
			parts = append(parts, []byte(piece))
		}
		data, spans := JoinPieces(parts)
		for _, count := range []int{1, 2, 3, 7, 1000} {
			r, want := Repeat{Spans: spans, Count: count}, "kept"
			for i, piece := range pieces {
				want += strings.Repeat(piece, 1+i%2*(count-1))
			}
			if got := r.Apply([]byte("kept"), data); string(got) != want {
				t.Errorf("%q %d times is %q, want %q", pieces, count, got, want)
			}
			if got := r.Pieces(data); !r.Fits(len(data)) || !slices.EqualFunc(got, parts, slices.Equal) {
				t.Errorf("%q came back as %q", pieces, got)
			}
		}
	}
}

func TestSpansThatDoNotFit(t *testing.T) {
	for _, spans := range [][]Span{nil, {{0, 0}}, {{-1, 1}}, {{2, 1}}, {{0, 5}}, {{0, 2}, {1, 3}}} {
		if (Repeat{Spans: spans}).Fits(4) {
			t.Errorf("%v fits four bytes", spans)
		}
	}
}
