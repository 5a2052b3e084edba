// Package overlaptest compares a test for clashes with a model that is too simple to be wrong.
package overlaptest

import (
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// Ranges generates the hours of a booking: one to three of them, between 7 and 22.
var Ranges = fuzz.Custom(func(t *fuzz.T) parsers.HourRange {
	start := fuzz.Int(7, 21).Draw(t, "start")
	return parsers.HourRange{Start: start, Hours: fuzz.Int(1, min(3, 22-start)).Draw(t, "hours")}
})

// CountsHours is the property that two ranges clash exactly if a count, hour by hour, finds one that they share.
func CountsHours(clash func(a, b parsers.HourRange) bool) func(*fuzz.T) {
	return func(t *fuzz.T) {
		a, b := Ranges.Draw(t, "a"), Ranges.Draw(t, "b")
		shared := 0
		for hour := a.Start; hour < a.End(); hour++ {
			if b.Start <= hour && hour < b.End() {
				shared++
			}
		}
		t.Cover(10, "clash", shared > 0)
		if got := clash(a, b); got != (shared > 0) {
			t.Fatalf("Clash is %v, but %v and %v share %d h", got, a, b, shared)
		}
	}
}
