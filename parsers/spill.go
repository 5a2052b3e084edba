package parsers

import (
	"fmt"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A splitError is an [ErrCells] for a row that has no more cells than the header.
type splitError string

func (e splitError) Error() string {
	return fmt.Sprintf("%s may be one number or two cells; put it in quotes, or one of them", string(e))
}

func (splitError) Unwrap() error { return ErrCells }

// checkSpill returns an error if a cell may have spilled into the next, as
// 1,250.00 does without its quotes.
func (s *section) checkSpill(r row, c money.Currency) error {
	if r.filled() > s.named {
		return r.at(s.named).fail(ErrCells)
	}
	// Blank cells at a row's end prove nothing if the last column may be blank itself.
	last := s.named - 1
	neverBlank := last == s.date || len(s.amounts) == 1 && last == s.amounts[0].index
	wide := len(r.cells) > s.width && !neverBlank
	if wide && (len(r.cells) > s.usualWidth || s.splitNumber(r, last, c) != none) {
		return r.at(s.named).fail(ErrCells)
	}
	// A spill pushes a number into the column after an amount, or after the balance that follows it.
	for _, a := range s.amounts {
		after := a.index + 1
		if after == s.balance && !hasLeadingZero(r.at(after)) {
			after++
		}
		if after >= s.named || !r.at(after).hasDigit() {
			continue
		}
		if i := s.splitNumber(r, after, c); i != none && r.at(after).looksLikeAmount() {
			return r.at(i).fail(splitError(r.at(i).text + "," + r.at(i+1).text))
		}
		if wide && !s.hasPair() && r.at(after).looksLikeAmount() {
			return r.at(s.named).fail(ErrCells)
		}
	}
	return nil
}

// splitNumber returns the first of the cells up to last that are one number when
// the commas between them are put back, or none.
func (s *section) splitNumber(r row, last int, c money.Currency) int {
	if s.delimiter != ',' {
		return none
	}
	isNumber := func(text string) bool {
		_, _, err := parseAmount(s.formatter, text, c)
		return err == nil
	}
	for i := range last {
		if !continues(r.at(i), r.at(i+1)) || s.name(i).mentions("check", "cheque", "chq", "number", "serial") {
			continue // a check's number has no groups
		}
		// India's 1,25,000 and 1,25,00,000 start with two groups that make no number.
		pair := r.at(i).text + "," + r.at(i+1).text
		if isNumber(pair) || continues(r.at(i+1), r.at(i+2)) && isNumber(pair+",000") {
			return i
		}
	}
	return none
}

// continues reports whether only a comma stands between a digit of one cell and a digit of the next.
func continues(left, right cell) bool {
	if left.quoted || right.quoted || right.padded || left.text == "" || right.text == "" {
		return false
	}
	return isDigit(left.text[len(left.text)-1]) && isDigit(right.text[0])
}

// hasLeadingZero reports whether a cell starts like the 050.00 of 1,050.00, as no balance does.
func hasLeadingZero(c cell) bool { return len(c.text) > 1 && c.text[0] == '0' && isDigit(c.text[1]) }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
