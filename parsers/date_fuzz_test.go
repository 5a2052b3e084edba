package parsers_test

import (
	"errors"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// drawDate draws a day in the years that two digits can name.
func drawDate(t *fuzz.T) parsers.Date {
	first := date(fuzz.Int(1969, 2068).Draw(t, "year"), time.January, 1)
	return parsers.DateOf(first.Time().AddDate(0, 0, fuzz.Int(0, 364).Draw(t, "days into it")))
}

// Model: the window as a count of days, whatever months and years lie between.
func FuzzBookingDate(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		today := drawDate(t)
		ahead := fuzz.Int(-20, 40).Draw(t, "ahead")
		text := today.Time().Add(time.Duration(ahead) * 24 * time.Hour).Format(time.DateOnly)
		var want error
		switch {
		case ahead < 0:
			want = parsers.ErrInThePast
		case ahead > 14:
			want = parsers.ErrTooFarAhead
		}
		t.Cover(10, "bookable", want == nil)
		if got, err := parsers.ParseBookingDate(text, today); !errors.Is(err, want) || err == nil && got.String() != text {
			t.Fatalf("ParseBookingDate(%q, %v) = %v, %v; want %v", text, today, got, err, want)
		}
	})
}

// Round trip: what package time writes is read back, given its order.
// Invariant: without the order it may be refused, but is never another date.
func FuzzDateSpelling(f *testing.F) {
	layouts := map[parsers.DateOrder][]string{
		parsers.DayFirst:   {"2/1/2006", "02.01.06", "2-Jan-06", "2 January 2006", "Mon 02/01/06"},
		parsers.MonthFirst: {"1/2/2006", "01-02-06", "Jan 2, 06", "Monday, January 2, 2006", "1/2/06"},
		parsers.YearFirst:  {"2006-01-02", "20060102", "06/01/02", "2006. 1. 2.", "2006-Jan-02"},
	}
	fuzz.Check(f, func(t *fuzz.T) {
		day := drawDate(t)
		order := fuzz.Int(parsers.DayFirst, parsers.YearFirst).Draw(t, "order")
		layout := fuzz.OneOf(layouts[order]...).Draw(t, "layout") + fuzz.OneOf("", " 3:04 PM", "T15:04:05Z").Draw(t, "time")
		spell := func(d parsers.Date) string { return d.Time().Format(layout) }
		fuzz.RoundTrip(t, day, fuzz.Infallible(spell), func(text string) (parsers.Date, error) { return readDate(text, order) })

		unordered := func(text string) (parsers.Date, error) { return readDate(text, 0) }
		if got, err := fuzz.OnlyErrors(t, spell(day), unordered, parsers.ErrAmbiguousDate); err == nil {
			fuzz.Equal(t, got, day)
		}
	})
}
