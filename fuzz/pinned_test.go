package fuzz_test

import (
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func TestExamplesRunFirstWhateverTheBounds(t *testing.T) {
	values, _ := drawn(fuzz.Int[int64](1, 1), fuzz.Example(fuzz.Value("v", -7)), fuzz.Example(fuzz.Value("v", 8.0)))
	if want := []int64{-7, 8, 1}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
	if values, _ := drawn(fuzz.Pointer(fuzz.Bool()), fuzz.Example(fuzz.Value("v", nil)), fuzz.Cases(0)); values[0] != nil {
		t.Errorf("got %v, want nil", values[0])
	}
}

func TestFailingExampleIsNotShrunk(t *testing.T) {
	check(naiveSplit, fuzz.Example(fuzz.Value("total", 100), fuzz.Value("players", 3))).
		want(t, true, "the example at pinned_test.go", "total = 100\n", "players = 3\n", "the parts sum to 99")
}

func TestExampleThatNoLongerFits(t *testing.T) {
	property := func(t *fuzz.T) { t.Assume(fuzz.Int[uint8](0, 9).Draw(t, "n") != 5) }
	for want, draws := range map[string][]fuzz.Drawn{
		`it has "m" where the property draws "n"`:                  {fuzz.Value("m", 1)},
		`"n" is "1", but the property draws a value of type uint8`: {fuzz.Value("n", "1")},
		`"n" is 256, but`:                {fuzz.Value("n", 256)},
		`"n" is int8(-1), but`:           {fuzz.Value("n", int8(-1))},
		`"n" is 0.5, but`:                {fuzz.Value("n", 0.5)},
		`"n" is nil, but`:                {fuzz.Value("n", nil)},
		`the property never came to "m"`: {fuzz.Value("n", 1), fuzz.Value("m", 1)},
		`Assume at pinned_test.go`:       {fuzz.Value("n", 5)},
		`the generator of "n" no longer`: {fuzz.Choices("n", "\x0a")},
	} {
		check(property, fuzz.Example(draws...)).want(t, true, below(0)+"the example no longer fits: "+want)
	}
}

func TestExampleWithTooFewValues(t *testing.T) {
	check(naiveSplit, fuzz.Example(fuzz.Value("total", 7)), fuzz.Cases(0)).
		want(t, false, `warning: the example has no value for "players"`)
}
