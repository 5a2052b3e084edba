package parsers

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// bookingWindow is the most days ahead that the club takes a booking.
const bookingWindow = 14

// Causes for which a well-formed date is refused.
var (
	ErrNoSuchDate  = errors.New("no such date")
	ErrInThePast   = errors.New("the date is in the past")
	ErrTooFarAhead = fmt.Errorf("the date is more than %d days ahead", bookingWindow)
)

// A Date is a day of the Gregorian calendar, in no time zone, in the years
// 1 to 9999. Dates can be compared with ==.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// DateOf returns the day on which t falls in its own location.
func DateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

// Time returns the start of the day in UTC, where every day has 24 hours.
func (d Date) Time() time.Time { return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC) }

// String returns the date as [ParseDate] reads it, such as "2026-03-09".
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

func (d Date) exists() bool { return 1 <= d.Year && d.Year <= 9999 && DateOf(d.Time()) == d }

// ParseDate reads a date written YYYY-MM-DD, with or without spaces around it.
// Every error is an [*Error].
func ParseDate(text string) (Date, error) {
	if err := checkValueLen(text); err != nil {
		return Date{}, err
	}
	const shape = "0000-00-00"
	s := skipSpace(text)
	for i, want := range []byte(shape) {
		if i == len(s) || s[i] != want && (want != '0' || s[i] < '0' || s[i] > '9') {
			return Date{}, errorAt(text, s[i:], errDateSyntax)
		}
	}
	if rest := skipSpace(s[len(shape):]); rest != "" {
		return Date{}, errorAt(text, rest, errDateSyntax)
	}
	atMonth, atDay := s[len("YYYY-"):], s[len("YYYY-MM-"):]
	d := Date{number(s[:4]), time.Month(number(atMonth[:2])), number(atDay[:2])}
	fault := atDay
	switch {
	case d.exists():
		return d, nil
	case d.Year == 0:
		fault = s
	case d.Month < time.January || d.Month > time.December:
		fault = atMonth
	}
	return Date{}, errorAt(text, fault, fmt.Errorf("%w: %v", ErrNoSuchDate, d))
}

var errDateSyntax = fmt.Errorf("%w: want a date as YYYY-MM-DD", ErrSyntax)

// ParseBookingDate is [ParseDate] for a day that can be booked: today or one of
// the 14 days after it.
func ParseBookingDate(text string, today Date) (Date, error) {
	d, err := ParseDate(text)
	switch {
	case err != nil:
		return Date{}, err
	case d.Time().Before(today.Time()):
		return Date{}, errorAt(text, skipSpace(text), ErrInThePast)
	case d.Time().After(today.Time().AddDate(0, 0, bookingWindow)):
		return Date{}, errorAt(text, skipSpace(text), ErrTooFarAhead)
	}
	return d, nil
}

// number returns the value of up to four ASCII digits, and -1 for any other text.
func number(s string) int {
	if s == "" || len(s) > 4 || strings.Trim(s, "0123456789") != "" {
		return -1
	}
	n, _ := strconv.Atoi(s) // cannot fail on what is left
	return n
}
