package parsers

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A DateOrder says how to read a ledger's date such as 03/04/05.
//
// The zero DateOrder names none. A date is then read if all the orders that fit
// the ledger's dates agree on it, and is otherwise an [ErrAmbiguousDate].
type DateOrder int

// The orders of a date's parts, with what each makes of 03/04/05.
const (
	DayFirst   DateOrder = iota + 1 // 3 April 2005
	MonthFirst                      // 4 March 2005
	YearFirst                       // 5 April 2003
)

// ErrAmbiguousDate is the cause for a date that needs a [DateOrder].
var ErrAmbiguousDate = errors.New("ambiguous date")

// centuryPivot is the first two-digit year that belongs to the 1900s, as in POSIX and package time.
const centuryPivot = 69

// timeOfDay matches the time that a spreadsheet adds to a date it holds as a timestamp.
var timeOfDay = regexp.MustCompile(`(?i)[\pZT]\d\d?:\d\d(:\d\d(\.\d+)?)?\pZ?([AP]M)?\pZ?(Z|UTC|[+-]\d\d:?\d\d)?\pZ*$`)

// parseSpelledDate reads a date in any of the spellings that spreadsheets use.
// If its spelling does not show its order, it is tried in each of the orders,
// and those that make a date of it are returned, even with an error.
func parseSpelledDate(text string, named DateOrder, orders []DateOrder) (d Date, fitting []DateOrder, err error) {
	if len(text) > MaxValueLen {
		return Date{}, nil, tooLong(MaxValueLen)
	}
	parts, weekday := dateParts(text)
	if len(parts) != 3 {
		return Date{}, nil, fmt.Errorf("%w: want a date with a year, month and day, not %q", ErrSyntax, text)
	}
	shown := shownOrder(parts, named)
	if shown != 0 {
		orders = []DateOrder{shown}
	}
	var readings []Date
	for _, order := range orders {
		d := order.read(parts)
		if d.exists() && (weekday == "" || abbreviates(weekday, d.Time().Weekday().String())) {
			if readings = append(readings, d); shown == 0 {
				fitting = append(fitting, order)
			}
		}
	}
	switch readings = slices.Compact(readings); len(readings) {
	case 0:
		return Date{}, nil, fmt.Errorf("%w: %q", ErrNoSuchDate, text)
	case 1:
		return readings[0], fitting, nil
	default:
		return Date{}, fitting, fmt.Errorf("%w: %q could be %v or %v; name the date order", ErrAmbiguousDate, text, readings[0], readings[1])
	}
}

// dateParts splits a date at its separators, sets a leading weekday apart and drops a time of day.
func dateParts(text string) (parts []string, weekday string) {
	if strings.Contains(text, ":") { // spares most dates the regexp
		text = timeOfDay.ReplaceAllString(text, "")
	}
	parts = strings.FieldsFunc(text, func(r rune) bool {
		return r == '-' || r == '/' || r == '.' || r == ',' || unicode.IsSpace(r)
	})
	switch {
	case len(parts) == 1 && len(parts[0]) == len("YYYYMMDD"):
		return []string{parts[0][:4], parts[0][4:6], parts[0][6:]}, ""
	case len(parts) == 4 && unicode.IsLetter(rune(parts[0][0])):
		return parts[1:], parts[0]
	}
	return parts, ""
}

// shownOrder returns the order that a date's spelling shows, which outranks the
// ledger's, or 0.
func shownOrder(parts []string, named DateOrder) DateOrder {
	switch {
	case monthNamed(parts[0]) != 0:
		return MonthFirst
	case len(parts[0]) == len("YYYY") && number(parts[0]) >= 0:
		return YearFirst
	case monthNamed(parts[1]) != 0 && (named != YearFirst || len(parts[2]) == len("YYYY")):
		return DayFirst // 09-Mar-26, a standard format of spreadsheets
	}
	return 0
}

// read returns the three parts as a date, which may not exist.
func (o DateOrder) read(parts []string) Date {
	day, month, year := parts[0], parts[1], parts[2]
	switch o {
	case MonthFirst:
		month, day = day, month
	case YearFirst:
		year, day = day, year
	}
	return Date{readYear(year), readMonth(month), readDay(day)}
}

func readYear(s string) int {
	switch n := number(s); {
	case len(s) == len("YYYY"):
		return n
	case len(s) != len("YY") || n < 0:
		return 0
	case n < centuryPivot:
		return 2000 + n
	default:
		return 1900 + n
	}
}

func readMonth(s string) time.Month {
	if len(s) <= len("MM") {
		return time.Month(number(s))
	}
	return monthNamed(s)
}

func readDay(s string) int {
	digits := strings.TrimRightFunc(s, unicode.IsLetter)
	ordinal := strings.ToLower(s[len(digits):])
	if len(digits) > len("DD") || !slices.Contains([]string{"", "st", "nd", "rd", "th"}, ordinal) {
		return 0
	}
	return number(digits)
}

// monthNamed returns the month with an English name, or 0.
func monthNamed(s string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(s, month.String()) {
			return month
		}
	}
	return 0
}

// abbreviates reports whether s is three or more of the first letters of name.
func abbreviates(s, name string) bool {
	return 3 <= len(s) && len(s) <= len(name) && strings.EqualFold(s, name[:len(s)])
}
