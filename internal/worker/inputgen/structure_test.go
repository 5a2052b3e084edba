package inputgen

import (
	"maps"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

func TestPartsAreWhole(t *testing.T) {
	for text, want := range map[string][]string{
		`f("ab", [1,[2]])`: {`"ab"`, `("ab", [1,[2]])`, "1", "2", "[1,[2]]", "[2]", "f"},
		`<a x><b/>c</a>`:   {"</a>", "<a x><b/>c</a>", "<b/>", "a", "b", "c", "x"},
		`((a <`:            {"a"},
	} {
		m, parts := newMutator(100, arg.Bytes), map[string]bool{}
		for range 1000 {
			if from, to := m.part([]byte(text)); from < to {
				parts[text[from:to]] = true
			}
		}
		if got := slices.Sorted(maps.Keys(parts)); !slices.Equal(got, want) {
			t.Errorf("the parts of %s are %q, want %q", text, got, want)
		}
	}
}
