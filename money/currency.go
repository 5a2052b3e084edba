package money

import (
	"fmt"
	"strings"
)

// A Currency is one of ISO 4217's, current or withdrawn. Currencies can be
// compared with ==. The zero Currency is none of them.
type Currency struct {
	code   string
	digits uint8
}

// ParseCurrency returns the currency with a three-letter code, in any letter case.
func ParseCurrency(code string) (Currency, error) {
	c, ok := lookupCurrency(code)
	if !ok {
		return Currency{}, fmt.Errorf("money: %w %.16q", ErrUnknownCurrency, code)
	}
	return c, nil
}

func lookupCurrency(code string) (Currency, bool) {
	// Counting bytes keeps out letters such as "ſ", whose capital is ASCII.
	if len(code) != len("USD") {
		return Currency{}, false
	}
	c, ok := currencies[strings.ToUpper(code)]
	return c, ok
}

// String returns the currency's code, such as "PEN".
func (c Currency) String() string { return c.code }

// Digits returns the number of decimals that a minor unit takes:
// 2 for USD, 0 for JPY and 3 for KWD.
func (c Currency) Digits() int { return int(c.digits) }
