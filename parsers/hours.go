package parsers

// This file keeps to Go 1.18: see errors.go.

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// The club's rules for one booking.
const (
	openingHour = 7
	closingHour = 22
	maxHours    = 3
)

// Causes for which a well-formed hour range cannot be booked, in the order they are checked.
var (
	ErrInvalidHours        = errors.New("a booking must end after it starts")
	ErrTooManyHours        = fmt.Errorf("a booking lasts at most %d hours", maxHours)
	ErrOutsideOpeningHours = fmt.Errorf("the club is open from %d to %d", openingHour, closingHour)
)

// An HourRange is the whole hours that a booking takes on one day.
type HourRange struct {
	Start int // the first hour, on a 24-hour clock
	Hours int // how many
}

// End returns the hour at which the range is over.
func (r HourRange) End() int { return r.Start + r.Hours }

// String returns the range as [ParseHourRange] reads it, such as "18-20".
func (r HourRange) String() string { return fmt.Sprintf("%d-%d", r.Start, r.End()) }

// ParseHourRange reads a range such as "18-20", which starts at 18 and lasts two
// hours. It also takes spaces, an en dash, and hours written "07" or "7:00".
//
// The range must be bookable: one to three hours, between 7 and 22.
// Every error is an [*Error].
func ParseHourRange(text string) (HourRange, error) {
	if err := checkValueLen(text); err != nil {
		return HourRange{}, err
	}
	atStart := skipSpace(text)
	start, atDash, ok := cutHour(atStart)
	if !ok {
		return HourRange{}, errorAt(text, atStart, wantInRange("an hour"))
	}
	atEnd, ok := cutDash(atDash)
	if !ok {
		return HourRange{}, errorAt(text, atDash, wantInRange("a dash"))
	}
	end, rest, ok := cutHour(atEnd)
	switch {
	case !ok:
		return HourRange{}, errorAt(text, atEnd, wantInRange("an hour"))
	case rest != "":
		return HourRange{}, errorAt(text, rest, wantInRange("nothing more"))
	case end <= start:
		return HourRange{}, errorAt(text, atEnd, ErrInvalidHours)
	case end-start > maxHours:
		return HourRange{}, errorAt(text, atEnd, ErrTooManyHours)
	case start < openingHour:
		return HourRange{}, errorAt(text, atStart, ErrOutsideOpeningHours)
	case end > closingHour:
		return HourRange{}, errorAt(text, atEnd, ErrOutsideOpeningHours)
	}
	return HourRange{Start: start, Hours: end - start}, nil
}

func wantInRange(what string) error {
	return fmt.Errorf("%w: want %s, as in 18-20", ErrSyntax, what)
}

// cutHour takes an hour and the spaces after it from the start of s.
func cutHour(s string) (hour int, rest string, ok bool) {
	rest = strings.TrimLeft(s, "0123456789")
	digits := s[:len(s)-len(rest)]
	hour, err := strconv.Atoi(digits)
	return hour, skipSpace(strings.TrimPrefix(rest, ":00")), err == nil && len(digits) <= 2
}

// cutDash takes a dash and the spaces after it from the start of s.
func cutDash(s string) (rest string, ok bool) {
	for _, dash := range []string{"-", "–"} {
		if strings.HasPrefix(s, dash) {
			return skipSpace(s[len(dash):]), true
		}
	}
	return s, false
}

func skipSpace(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }
