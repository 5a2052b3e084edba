package canned_test

import (
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/split/canned"
	"github.com/gnaw-fuzz/gnaw/examples/split/splittest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzCannedSplit(f *testing.F) { fuzz.Check(f, splittest.Invariants(canned.Split)) }

func TestExamples(t *testing.T) {
	for total, want := range map[int64][]int64{
		9000:  {4500, 4500},
		10000: {3334, 3333, 3333},
		11250: {2813, 2813, 2812, 2812},
	} {
		if got := canned.Split(total, len(want)); !slices.Equal(got, want) {
			t.Errorf("Split(%d, %d) = %v, want %v", total, len(want), got, want)
		}
	}
}
