// Package overlap says whether two bookings of one court on one day clash.
package overlap

import "github.com/gnaw-fuzz/gnaw/parsers"

// Clash reports whether two ranges share an hour.
func Clash(a, b parsers.HourRange) bool {
	return a.Start < b.End() && b.Start < a.End()
}
