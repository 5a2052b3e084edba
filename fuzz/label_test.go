package fuzz_test

import (
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// tenth is true in one random case of ten, in a domain too large to exhaust.
var tenth = fuzz.Custom(func(t *fuzz.T) bool {
	fuzz.AnyInt[int]().Draw(t, "noise")
	return fuzz.Weighted(fuzz.Weight(9, fuzz.OneOf(false)), fuzz.Weight(1, fuzz.OneOf(true))).Draw(t, "rare")
})

func TestDiscards(t *testing.T) {
	check(func(t *fuzz.T) {
		t.Assume(fuzz.AnyInt[int]().Draw(t, "n") == 123_456_789)
	}).want(t, true, below(-1)+"gave up: 1000 of 1000 cases were discarded", "1000 by Assume")
	check(func(t *fuzz.T) {
		t.Assume(fuzz.Int(0, 9).Draw(t, "n") > 9)
	}).want(t, true, below(-1)+"gave up: 10 of 10 cases were discarded")
	check(func(t *fuzz.T) {
		if fuzz.Int(0, 9).Draw(t, "n") > 3 {
			t.Skip("large")
		}
	}).want(t, false, below(-2)+"warning: 6 of 10 cases were discarded", "6 by Skip")
	if r := check(func(t *fuzz.T) { t.Assume(!tenth.Draw(t, "rare")) }); r.failed || strings.Contains(r.String(), "warning") {
		t.Errorf("a few discards are reported:\n%s", r)
	}
}

func TestHistogramLeavesOutDiscards(t *testing.T) {
	check(func(t *fuzz.T) {
		n := fuzz.Int(0, 4).Draw(t, "n")
		if t.Label("any\x1b"); n < 2 {
			t.Label("small")
			t.Label("small")
		}
		t.Assume(n > 0)
	}).want(t, false, `100.0% #################### "any\x1b"`+"\n", " 25.0% #####                small (2 times)\n")
}

func TestCoverDoesNotFailByChance(t *testing.T) {
	for seed := range uint64(200) {
		check(func(t *fuzz.T) { t.Cover(10, "rare", tenth.Draw(t, "rare")) }, fuzz.Seed(seed)).want(t, false)
	}
}

func TestCoverFailsForARareClass(t *testing.T) {
	for seed := range uint64(20) {
		check(func(t *fuzz.T) {
			t.Cover(25, "rare", tenth.Draw(t, "rare"))
		}, fuzz.Seed(seed)).want(t, true, below(-1)+`"rare" is too rare`, "25% are required")
	}
	check(func(t *fuzz.T) {
		t.Cover(30, "zero", fuzz.Int(0, 3).Draw(t, "n") == 0)
	}).want(t, true, "25.0% of 4 cases")
	check(func(t *fuzz.T) { t.Cover(101, "all", true) }).want(t, true, "not from 0 to 100")
}

func TestCoverAtLeastOnce(t *testing.T) {
	check(func(t *fuzz.T) { t.Cover(0, "rare", tenth.Draw(t, "a") && tenth.Draw(t, "b")) }, fuzz.Cases(1)).want(t, false)
	check(func(t *fuzz.T) {
		tenth.Draw(t, "rare")
		t.Cover(0, "impossible", false)
	}).want(t, true, below(-1)+`"impossible" never occurred`)
}
