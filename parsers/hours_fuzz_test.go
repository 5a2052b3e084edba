package parsers

// This file keeps to Go 1.18: see errors.go.

import (
	"errors"
	"regexp"
	"strconv"
	"testing"
)

// Model: the grammar as a regexp, and the club's rules as one condition.
// Round trip: an accepted range reads back from its String.
func FuzzHourRange(f *testing.F) {
	const space = `[\s\v\x{85}\pZ]*`
	const hour = space + `(\d\d?)(?::00)?` + space
	grammar := regexp.MustCompile(`^` + hour + `[-–]` + hour + `$`)

	f.Add("18-20")
	f.Fuzz(func(t *testing.T, text string) {
		var want HourRange
		if match := grammar.FindStringSubmatch(text); match != nil && len(text) <= MaxValueLen {
			start, _ := strconv.Atoi(match[1])
			end, _ := strconv.Atoi(match[2])
			if 7 <= start && start < end && end <= start+3 && end <= 22 {
				want = HourRange{Start: start, Hours: end - start}
			}
		}
		got, err := ParseHourRange(text)
		if got != want || (err == nil) != (want.Hours > 0) {
			t.Fatalf("ParseHourRange(%q) = %v, %v; want %v", text, got, err, want)
		}
		if err != nil {
			var e *Error
			if !errors.As(err, &e) || e.Column < 1 || e.Column > len(text)+1 {
				t.Fatalf("ParseHourRange(%q): %#v, want an Error with a column in the text", text, err)
			}
		} else if again, err := ParseHourRange(got.String()); again != got {
			t.Fatalf("%v reads back as %v, %v", got, again, err)
		}
	})
}
