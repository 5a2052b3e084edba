// Package hourstest holds a weak and a strong oracle for a parser of hour ranges.
package hourstest

import (
	"github.com/gnaw-fuzz/gnaw/examples/hours"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// A Parser reads a range such as "18-20".
type Parser func(text string) (parsers.HourRange, error)

// OnlyItsOwnError is the property that any text gives a range or [hours.ErrSyntax], and never a panic.
func OnlyItsOwnError(parse Parser) func(*fuzz.T) {
	return func(t *fuzz.T) {
		_, _ = fuzz.OnlyErrors(t, fuzz.String(0, 20).Draw(t, "text"), parse, hours.ErrSyntax)
	}
}

// RoundTrips is the property that a text which parses is written back as it was.
func RoundTrips(parse Parser) func(*fuzz.T) {
	return func(t *fuzz.T) {
		text := fuzz.Matching(`[0-9a-f]{0,3}-[0-9a-f]{0,3}`).Draw(t, "text")
		parsed, err := parse(text)
		t.Cover(0, "parses", err == nil)
		if err == nil && parsed.String() != text {
			t.Fatalf("%q was read as %v", text, parsed)
		}
	}
}
