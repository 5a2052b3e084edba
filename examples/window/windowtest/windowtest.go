// Package windowtest holds the examples that the club's rules give for the booking window.
package windowtest

import "testing"

// FollowsRules requires that today and up to 14 days ahead can be booked, and no other day.
func FollowsRules(t *testing.T, bookable func(days int) bool) {
	for days, want := range map[int]bool{-1: false, 0: true, 14: true, 15: false} {
		if got := bookable(days); got != want {
			t.Errorf("Bookable(%d) = %v, but the rules say %v", days, got, want)
		}
	}
}
