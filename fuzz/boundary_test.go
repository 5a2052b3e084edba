package fuzz_test

import (
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// Each property fails on a sliver of its range, which uniform draws would miss in most default runs.
func TestDrawsFindBoundaries(t *testing.T) {
	for name, property := range map[string]func(*fuzz.T){
		"a half that rounds to even": func(t *fuzz.T) {
			cents, points := fuzz.Int(0, 10_000_000).Draw(t, "cents"), fuzz.Int(0, 10_000).Draw(t, "basis points")
			if cents*points%20_000 == 5_000 {
				t.Fail()
			}
		},
		"a minute past an expiry": func(t *fuzz.T) {
			term, waited := fuzz.Duration(time.Minute, 720*time.Hour).Draw(t, "term"), fuzz.Duration(0, 1440*time.Hour).Draw(t, "waited")
			if waited > term && waited < term+time.Minute {
				t.Fail()
			}
		},
		"the sum of two deposits": func(t *fuzz.T) {
			amount := fuzz.Int(1, 1_000_000)
			if amount.Draw(t, "a")+amount.Draw(t, "b") == amount.Draw(t, "withdrawn") {
				t.Fail()
			}
		},
	} {
		found := 0
		for seed := range uint64(100) {
			if check(property, fuzz.Seed(seed), fuzz.ShrinkTime(time.Nanosecond)).failed {
				found++
			}
		}
		if t.Logf("%s: found in %d of 100 runs", name, found); found < 75 {
			t.Fail()
		}
	}
}
