package parsers

import (
	"fmt"

	"github.com/gnaw-fuzz/gnaw/money"
)

// signs is how one section of a ledger shows which way money moved.
type signs struct {
	column int // that gives the direction in words, or none

	// At most one is true. Neither is if no row was money out.
	signed   bool // money out is negative
	unsigned bool // money out is positive, and that column says so

	marksOnlyCredits bool        // amounts have CR but never DR, as on a card's statement
	surplus          map[int]int // of negative over positive numbers, by column
}

// learnSigns sets s.signs by the section's first rows.
func (s *section) learnSigns(rows []row) {
	s.signs = signs{column: s.direction, surplus: map[int]int{}}
	if s.direction == none {
		s.signs.column = s.findDirectionColumn(rows)
	}
	var negatives, positiveDebits int
	marks := map[direction]bool{}
	for _, r := range rows {
		f, err := s.figure(r)
		if err != nil || f.amount.Minor() == 0 {
			continue
		}
		marks[f.marked] = true
		if f.negative() {
			s.signs.surplus[f.index]++
			negatives++
			continue
		}
		s.signs.surplus[f.index]--
		if s.said(r) == out {
			positiveDebits++
		}
	}
	s.signs.unsigned = positiveDebits > negatives
	s.signs.signed = negatives > 0 && !s.signs.unsigned
	s.signs.marksOnlyCredits = marks[in] && !marks[out] && negatives == 0
}

// settle returns a row's amount with money out negative.
func (s *section) settle(f figure, r row) (money.Amount, error) {
	if f.amount.Minor() == 0 {
		return f.amount, nil
	}
	invert, err := s.inverted(f, r)
	if err != nil {
		return money.Amount{}, r.at(f.index).fail(fmt.Errorf("%w: %w", ErrAmount, err))
	}
	if !invert {
		return f.amount, nil
	}
	amount, err := f.amount.Neg()
	if err != nil {
		return money.Amount{}, r.at(f.index).fail(err)
	}
	return amount, nil
}

// inverted reports whether a figure is written with the opposite of its true sign.
func (s *section) inverted(f figure, r row) (bool, error) {
	if f.holds != 0 && f.marked == 0 {
		// Some banks sign all of a debit or a credit column. The rarer sign is that of a reversal.
		signedColumn := s.hasPair() && s.signs.surplus[f.index] > 0
		return (f.holds == out) != signedColumn, nil
	}
	text, said := r.at(f.index).text, s.said(r)
	atOdds := func() error {
		return fmt.Errorf("the sign of %q is at odds with %.40q or with the other rows", text, r.at(s.signs.column).text)
	}
	switch {
	case f.marked == in && f.negative():
		return false, fmt.Errorf("%q is both negative and a credit", text)
	case f.marked != 0 && said != 0 && said != f.marked:
		return false, atOdds()
	case f.marked != 0:
		return f.marked == out && !f.negative(), nil
	case f.negative() && (said == in || s.signs.unsigned), !f.negative() && said == out && s.signs.signed:
		return false, atOdds()
	case said != 0:
		return said == out && !f.negative(), nil
	case !f.negative() && !s.signs.signed && (s.signs.unsigned || s.direction != none):
		return false, fmt.Errorf("%q has no sign, and %.40q is neither debit nor credit", text, r.at(s.signs.column).text)
	}
	return s.signs.marksOnlyCredits, nil
}
