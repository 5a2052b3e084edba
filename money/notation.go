package money

import (
	"strconv"
	"unicode/utf8"
)

// A notation is a way to write a number without its sign.
type notation struct {
	zero    rune // the other digits follow it in Unicode
	decimal rune
	group   rune

	// Digits in the group next to the decimal mark, and in each one before it:
	// 3 and 2 for 12,34,567. Both are 0 where digits are not grouped.
	primary, secondary int
	// groupFrom is the fewest whole digits that are written in groups:
	// 5 in Spain, which has 1234 and 12.345.
	groupFrom int
}

// plain is the notation of marshaled amounts.
var plain = notation{zero: '0', decimal: '.'}

// maxDigits is the length of the largest uint64.
const maxDigits = 20

// appendNumber appends a count of minor units, with so many decimals.
func (n *notation) appendNumber(b []byte, units uint64, decimals int) []byte {
	digits := strconv.AppendUint(make([]byte, 0, maxDigits), units, 10)
	whole := max(len(digits)-decimals, 1)
	// A place counts digits up from the last one, and may lie above the first.
	for place := whole + decimals - 1; place >= 0; place-- {
		digit := n.zero
		if place < len(digits) {
			digit += rune(digits[len(digits)-1-place] - '0')
		}
		b = utf8.AppendRune(b, digit)
		switch following := place - decimals; {
		case following == 0 && decimals > 0:
			b = utf8.AppendRune(b, n.decimal)
		case whole >= n.groupFrom && n.separates(following):
			b = utf8.AppendRune(b, n.group)
		}
	}
	return b
}

// separates reports whether a group separator belongs where so many whole digits follow.
func (n *notation) separates(following int) bool {
	return n.primary > 0 && following >= n.primary && (following-n.primary)%n.secondary == 0
}
