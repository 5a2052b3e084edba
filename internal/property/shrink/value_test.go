package shrink

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"testing"
)

// counted fails the test when ok is called more than budget times.
func counted[V any](t *testing.T, budget int, ok func(V) bool) func(V) bool {
	calls := 0
	return func(v V) bool {
		if calls++; calls == budget+1 {
			t.Errorf("more than %d calls", budget)
		}
		return ok(v)
	}
}

func TestUint(t *testing.T) {
	for _, c := range []struct {
		name       string
		from, want uint64
		budget     int
		ok         func(uint64) bool
	}{
		{"anything", math.MaxUint64, 0, 1, func(uint64) bool { return true }},
		{"threshold", math.MaxUint64, 900, 25, func(v uint64) bool { return v >= 900 }},
		{"high threshold", math.MaxUint64, 1<<63 + 5, 80, func(v uint64) bool { return v >= 1<<63+5 }},
		{"magic", 0xfeedfacecafebeef, 0xfeedfacecafebeef, 15, func(v uint64) bool { return v == 0xfeedfacecafebeef }},
		{"odd", 1_000_001, 101, 30, func(v uint64) bool { return v > 100 && v%2 == 1 }},
		{"last digit", 123_457, 7, 15, func(v uint64) bool { return v%10 == 7 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Uint(c.from, counted(t, c.budget, c.ok)); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

func TestInt(t *testing.T) {
	for _, c := range []struct {
		name       string
		from, want int64
		ok         func(int64) bool
	}{
		{"not zero", -77, 1, func(v int64) bool { return v != 0 }},
		{"negative", math.MinInt64, -1, func(v int64) bool { return v < 0 }},
		{"third", 500, -1, func(v int64) bool { return v != 0 && v != 1 }},
		{"below", -1 << 40, -300, func(v int64) bool { return v <= -300 }},
		{"smallest", math.MinInt64, math.MinInt64, func(v int64) bool { return v != 0 && v == -v }},
	} {
		if got := Int(c.from, c.ok); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

func TestFloat(t *testing.T) {
	for _, c := range []struct {
		name       string
		from, want float64
		ok         func(float64) bool
	}{
		{"anything", math.NaN(), 0, func(float64) bool { return true }},
		{"not a number", math.NaN(), math.NaN(), math.IsNaN},
		{"infinite", math.Inf(-1), math.Inf(1), func(v float64) bool { return math.IsInf(v, 0) }},
		{"threshold", 1e300, 101, func(v float64) bool { return v > 100.25 }},
		{"negative", -1234.5678, -1, func(v float64) bool { return v < 0 }},
		{"fraction", 1234.5678, 0.5, func(v float64) bool { return v != math.Floor(v) }},
		{"narrow", 0.123456, 0.12, func(v float64) bool { return v > 0.11 && v < 0.13 }},
	} {
		if got := Float(c.from, c.ok); math.Float64bits(got) != math.Float64bits(c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestSlice(t *testing.T) {
	noise := bytes.Repeat([]byte("."), 5000)
	in := bytes.Join([][]byte{noise, noise, noise}, []byte("!"))
	original := bytes.Clone(in)
	got := Slice(in, counted(t, 80, func(b []byte) bool { return bytes.Count(b, []byte("!")) == 2 }))
	if string(got) != "!!" {
		t.Errorf("got %q, want !!", got)
	}
	if !bytes.Equal(in, original) {
		t.Error("the input was modified")
	}
	if got := Slice(in, func([]byte) bool { return true }); len(got) != 0 {
		t.Errorf("got %q, want nothing", got)
	}
}

// A searchTest is the dialogue that a search has about one value.
type searchTest[V comparable] struct {
	from     V
	dialogue string
	want     V
}

func testSearch[V comparable](t *testing.T, search func(V, func(V) bool) V, tests []searchTest[V]) {
	for _, tt := range tests {
		t.Run(fmt.Sprint(tt.from), func(t *testing.T) {
			converse(t, tt.dialogue, func(offer func(string) bool) {
				got := search(tt.from, func(v V) bool { return offer(fmt.Sprint(v)) })
				if fmt.Sprint(got) != fmt.Sprint(tt.want) { // NaN is not equal to itself.
					t.Errorf("got %v, want %v", got, tt.want)
				}
			})
		})
	}
}

func TestUintCandidates(t *testing.T) {
	testSearch(t, Uint, []searchTest[uint64]{
		{0, "", 0},
		{1, "0", 1},
		{3, "0 1 2", 3},
		{100, "0 1!", 1},
		{100, "0 1 2!", 2},
		// Magnitudes, remainders, and the two neighbours.
		{1000, "0 1 2 62 250 500 232 999 998", 1000},
		{1<<32 + 1<<16 + 1<<8 + 7, "0 1 2 65537 16777473 268439568 1073758273 2147516547 5 7 263 65799 4295033094 4295033093", 4295033095},
		{1000, "0 1 2 62 250! 125! 5 124! 93 109! 101! 97 99 100!", 100},
		{23, "0 1 2 5 11 3 22 21! 17! 15! 13", 15},
	})
}

func TestIntCandidates(t *testing.T) {
	testSearch(t, Int, []searchTest[int64]{
		{0, "", 0},
		{1, "0", 1},
		{3, "0 1 2 -2", 3},
		{2, "0 1 -1! 0 1", -1},
		{-3, "0!", 0},
		{-3, "0 -1 -2 3", -3},
		{-3, "0 -1! 1! 0", 1},
	})
}

func TestFloatCandidates(t *testing.T) {
	testSearch(t, Float, []searchTest[float64]{
		{0, "", 0},
		{math.Copysign(0, -1), "0 0", math.Copysign(0, -1)},
		{math.NaN(), "0 1 +Inf", math.NaN()},
		{math.NaN(), "0 1!", 1},
		{math.NaN(), "0 1 +Inf! 1.7976931348623157e+308", math.Inf(1)},
		{math.Inf(-1), "0 +Inf -1.7976931348623157e+308! -1!", -1},
		{1e20, "0 1 9.007199254740992e+15! 0 1 2!", 2},
		{-1e20, "0 1e+20 -1 -9.007199254740992e+15! -0 -1 -2!", -2},
		{3 << 52, "0 1 9.007199254740992e+15 0.75 1.5! 2", 1.5},
		{3.25, "0 1 3! 0 1 2", 3},
		{3.25, "0 1 3 4! 0 1 2 3", 4},
		{-2.5, "0 2.5 -1 -2 -3 -0.5 -1.5 -2", -2.5},
		{2.625, "0 1 2 3 2.5! 0.5!", 0.5},
		{2.625, "0 1 2 3 2.5 0.625 1.625! 2 1.6!", 1.6},
	})
}

func TestSliceCandidates(t *testing.T) {
	const empty = "-"
	letters := func(s string, ok func(string) bool) string {
		return string(Slice([]byte(s), func(b []byte) bool { return ok(cmp.Or(string(b), empty)) }))
	}
	testSearch(t, letters, []searchTest[string]{
		{"", "", ""},
		{"a", "-", "a"},
		{"abcde", "- abc ade bcde abcd abce abde acde bcde", "abcde"},
		{"abcd", "- ab cd! c d", "cd"},
		{"abc", "- ab ac! c a c", "ac"},
		{"ab", "- a!", "a"},
	})
}
