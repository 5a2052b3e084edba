package parsers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A figure is an amount as a row has it, before its direction is settled.
type figure struct {
	amountColumn
	amount money.Amount
	marked direction // by DR or CR in its cell
}

func (f figure) negative() bool { return f.amount.Minor() < 0 }

// figure returns a row's one amount.
func (s *section) figure(r row) (figure, error) {
	f, err := s.figureAmong(r, s.amounts)
	if !r.fills(s.spareAmounts) {
		return f, err
	}
	spare, spareErr := s.figureAmong(r, s.spareAmounts)
	if err == nil && spareErr == nil && f.amount.Minor() != spare.amount.Minor() && f.amount.Minor() != -spare.amount.Minor() {
		return f, s.twoAmounts(r, f, spare)
	}
	if !r.fills(s.amounts) {
		return spare, spareErr
	}
	return f, err
}

// figureAmong returns the amount in one of the columns. The others must be empty or zero.
func (s *section) figureAmong(r row, columns []amountColumn) (figure, error) {
	if !r.fills(columns) {
		return s.figureIn(r, columns[0]) // for its error
	}
	var found figure
	for _, a := range columns {
		if r.at(a.index).empty() {
			continue
		}
		switch f, err := s.figureIn(r, a); {
		case err != nil:
			return f, err
		case found.amount.Minor() == 0:
			found = f
		case f.amount.Minor() != 0:
			return f, s.twoAmounts(r, found, f)
		}
	}
	return found, nil
}

func (s *section) twoAmounts(r row, a, b figure) error {
	return r.at(b.index).fail(fmt.Errorf("%w: it has both %v under %.40q and %v under %.40q",
		ErrAmount, a.amount, s.name(a.index).text, b.amount, s.name(b.index).text))
}

// fills reports whether the row has anything in any of the columns.
func (r row) fills(columns []amountColumn) bool {
	return slices.ContainsFunc(columns, func(a amountColumn) bool { return !r.at(a.index).empty() })
}

// empty reports whether a cell is blank, or has the dash that some banks put for no amount.
func (c cell) empty() bool { return strings.Trim(c.trimmed(), "-–—") == "" }

func (s *section) figureIn(r row, a amountColumn) (figure, error) {
	f := figure{amountColumn: a}
	c, err := s.currencyOf(r, a)
	if err != nil {
		return f, err
	}
	if f.amount, f.marked, err = parseAmount(s.formatter, r.at(a.index).text, c); err != nil {
		return f, r.at(a.index).fail(err)
	}
	return f, nil
}

// currencyOf returns the currency that the row or the header gives for an amount, or else the usual one.
func (s *section) currencyOf(r row, a amountColumn) (money.Currency, error) {
	c, unit := s.usual, s.name(a.index).unit
	var err error
	if named := cmp.Or(unit, s.unit); named != "" {
		if c, err = parseUnit(s.formatter, named, s.usual); err != nil {
			return c, r.at(a.index).fail(fmt.Errorf("in the header: %w", err))
		}
	}
	if s.currency == none || r.at(s.currency).blank() {
		return c, nil
	}
	own, err := parseUnit(s.formatter, r.at(s.currency).trimmed(), c)
	if err == nil && unit != "" && own != c {
		err = fmt.Errorf("%w: %v under %q", money.ErrMixedCurrencies, own, s.name(a.index).text)
	}
	if err != nil {
		return own, r.at(s.currency).fail(err)
	}
	return own, nil
}
