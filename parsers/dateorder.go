package parsers

import (
	"errors"
	"fmt"
)

// anyOrder has the orders that a ledger may have before a date rules any out.
var anyOrder = []DateOrder{DayFirst, MonthFirst, YearFirst}

// A dateReader reads the dates of one ledger, which has one order.
type dateReader struct {
	named  DateOrder
	orders []DateOrder // that fit every date so far
	proof  string      // the last date that ruled one out
}

func newDateReader(named DateOrder) dateReader {
	if named != 0 {
		return dateReader{named: named, orders: []DateOrder{named}}
	}
	return dateReader{orders: anyOrder}
}

var errDateOrder = errors.New("a ledger has one date order")

func (r *dateReader) read(text string) (Date, error) {
	d, fitting, err := parseSpelledDate(text, r.named, r.orders)
	switch {
	case len(fitting) > 0 && len(fitting) < len(r.orders):
		r.orders, r.proof = fitting, text
	case errors.Is(err, ErrNoSuchDate) && r.proof != "":
		if _, others, _ := parseSpelledDate(text, r.named, anyOrder); others != nil {
			err = fmt.Errorf("%w in the order of %q: %w", err, r.proof, errDateOrder)
		}
	}
	return d, err
}

// learn rules out orders by dates that are still to be read. If those contradict
// each other, they prove nothing about the dates before them.
func (r *dateReader) learn(dates []string) {
	ahead := *r
	for _, text := range dates {
		if _, err := ahead.read(text); errors.Is(err, errDateOrder) {
			return
		}
	}
	*r = ahead
}
