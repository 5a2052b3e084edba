// Package lopsided has a planted bug: it sees a clash only if the first range starts first.
package lopsided

import "github.com/gnaw-fuzz/gnaw/parsers"

// Clash reports whether two ranges share an hour.
func Clash(a, b parsers.HourRange) bool {
	return a.Start <= b.Start && b.Start < a.End()
}
