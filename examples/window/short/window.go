// Package short has a planted bug: its booking window ends a day early. Its tests agree with it,
// so coverage and mutation both score 100%. The test that catches it is in package rules.
package short

// Bookable reports whether the day that is so many days from today can be booked.
func Bookable(days int) bool {
	return days >= 0 && days < 14
}
