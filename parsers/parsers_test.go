package parsers_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/parsers"
)

// A fault is the position and cause that a test expects of an error.
type fault struct {
	line, column int
	cause        error
}

func (f fault) matches(err error) bool {
	var e *parsers.Error
	ok := errors.As(err, &e)
	return ok && e.Line == f.line && e.Column == f.column && errors.Is(e, f.cause)
}

func date(year int, month time.Month, day int) parsers.Date {
	return parsers.Date{Year: year, Month: month, Day: day}
}

var today = date(2026, time.March, 9)

func TestParseHourRange(t *testing.T) {
	for text, want := range map[string]parsers.HourRange{
		"18-20":              {Start: 18, Hours: 2},
		"7-8":                {Start: 7, Hours: 1},
		"19-22":              {Start: 19, Hours: 3},
		"\t07:00 – 9:00\r\n": {Start: 7, Hours: 2},
	} {
		if got, err := parsers.ParseHourRange(text); got != want {
			t.Errorf("ParseHourRange(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestParseHourRangeErrors(t *testing.T) {
	for text, want := range map[string]fault{
		"":                      {0, 1, parsers.ErrSyntax},
		"abc-def":               {0, 1, parsers.ErrSyntax},
		"18":                    {0, 3, parsers.ErrSyntax},
		"18-":                   {0, 4, parsers.ErrSyntax},
		"18 20":                 {0, 4, parsers.ErrSyntax},
		"18--20":                {0, 4, parsers.ErrSyntax},
		"+18-20":                {0, 1, parsers.ErrSyntax},
		"018-20":                {0, 1, parsers.ErrSyntax},
		"18:30-20":              {0, 3, parsers.ErrSyntax},
		"18-20-22":              {0, 6, parsers.ErrSyntax},
		"18-18":                 {0, 4, parsers.ErrInvalidHours},
		"23-5":                  {0, 4, parsers.ErrInvalidHours},
		"18-22":                 {0, 4, parsers.ErrTooManyHours},
		"5-9":                   {0, 3, parsers.ErrTooManyHours},
		"\t6-8":                 {0, 2, parsers.ErrOutsideOpeningHours},
		"21-23":                 {0, 4, parsers.ErrOutsideOpeningHours},
		strings.Repeat(" ", 65): {0, 65, parsers.ErrTooLong},
	} {
		if got, err := parsers.ParseHourRange(text); !want.matches(err) {
			t.Errorf("ParseHourRange(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range map[string]parsers.Date{
		"2026-03-09":     today,
		"\t2024-02-29\n": date(2024, time.February, 29),
		"0001-01-01":     date(1, time.January, 1),
		"9999-12-31":     date(9999, time.December, 31),
	} {
		if got, err := parsers.ParseDate(text); got != want || got.String() != strings.TrimSpace(text) {
			t.Errorf("ParseDate(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestParseDateErrors(t *testing.T) {
	for text, want := range map[string]fault{
		"":                      {0, 1, parsers.ErrSyntax},
		"2026-3-9":              {0, 7, parsers.ErrSyntax},
		"09/03/2026":            {0, 3, parsers.ErrSyntax},
		"2026-03-0":             {0, 10, parsers.ErrSyntax},
		"2026-03-0x":            {0, 10, parsers.ErrSyntax},
		"2026103-09":            {0, 5, parsers.ErrSyntax},
		strings.Repeat("1", 64): {0, 5, parsers.ErrSyntax},
		"2026-03-09T18":         {0, 11, parsers.ErrSyntax},
		"0000-01-01":            {0, 1, parsers.ErrNoSuchDate},
		"2026-00-01":            {0, 6, parsers.ErrNoSuchDate},
		"2026-13-01":            {0, 6, parsers.ErrNoSuchDate},
		"2026-01-00":            {0, 9, parsers.ErrNoSuchDate},
		"2026-12-32":            {0, 9, parsers.ErrNoSuchDate},
		"2100-02-29":            {0, 9, parsers.ErrNoSuchDate},
		strings.Repeat("1", 65): {0, 65, parsers.ErrTooLong},
	} {
		if got, err := parsers.ParseDate(text); !want.matches(err) {
			t.Errorf("ParseDate(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestTimeIsMidnightInUTC(t *testing.T) {
	if got := today.Time().Format(time.RFC3339Nano); got != "2026-03-09T00:00:00Z" {
		t.Errorf("got %s", got)
	}
}

func TestErrorsSayWhatIsWanted(t *testing.T) {
	for text, want := range map[string]string{
		"x":      "column 1: syntax error: want an hour, as in 18-20",
		"18":     "column 3: syntax error: want a dash, as in 18-20",
		"18-":    "column 4: syntax error: want an hour, as in 18-20",
		"18-20h": "column 6: syntax error: want nothing more, as in 18-20",
		"20-18":  "column 4: a booking must end after it starts",
		"10-14":  "column 4: a booking lasts at most 3 hours",
	} {
		if _, err := parsers.ParseHourRange(text); fmt.Sprint(err) != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"2026-02-30":            "column 9: no such date: 2026-02-30",
		"2026-03-08":            "column 1: the date is in the past",
		"2026-03-24":            "column 1: the date is more than 14 days ahead",
		strings.Repeat("1", 65): "column 65: input too long: the limit is 64 bytes",
	} {
		if _, err := parsers.ParseBookingDate(text, today); fmt.Sprint(err) != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseBookingDate(t *testing.T) {
	for text, cause := range map[string]error{
		"2026-03-08": parsers.ErrInThePast,
		"2026-03-09": nil,
		"2026-03-23": nil,
		"2026-03-24": parsers.ErrTooFarAhead,
		"tomorrow":   parsers.ErrSyntax,
	} {
		got, err := parsers.ParseBookingDate(text, today)
		if !errors.Is(err, cause) || cause == nil && got.String() != text {
			t.Errorf("ParseBookingDate(%q) = %v, %v; want %v", text, got, err, cause)
		}
	}
}
