package parsers

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/money"
)

var (
	// markAfter and markBefore find DR or CR beside an amount, but not in a code such as IDR or CRC.
	markAfter  = regexp.MustCompile(`(?i)^(.*?\PL)\(?(dr|cr|db)\.?\)?\s*$`)
	markBefore = regexp.MustCompile(`(?i)^(dr|cr|db)\.?(\PL.*)$`)
	// signAfter needs a digit or a symbol before the sign: "5,-" is how Germans write five euros.
	signAfter = regexp.MustCompile(`^(.*[\p{Nd}\p{Sc}]\pZ*)([-−+])([^\p{Nd}]*)$`)
	exponent  = regexp.MustCompile(`\d[eE][-+]?\d`)
	// oneGroup is a number that is a thousand times larger in another locale.
	oneGroup = regexp.MustCompile(`^\D*[1-9]\d{0,2}[.,]\d{3}\D*$`)
)

// parseAmount reads an amount as statements write it, which is all that f reads,
// a sign after the number, zeros past the currency's digits, and DR or CR.
// It returns the direction that such a mark gives, and leaves it out of the amount.
func parseAmount(f *money.Formatter, text string, c money.Currency) (money.Amount, direction, error) {
	amount, err := f.Parse(text, c)
	if err == nil || errors.Is(err, money.ErrTooLong) {
		return amount, 0, err
	}
	if exponent.MatchString(text) {
		return amount, 0, fmt.Errorf("%w: %q has an exponent, so a spreadsheet may have rounded it", money.ErrSyntax, text)
	}
	var marked direction
	if m := markAfter.FindStringSubmatch(text); m != nil {
		text, marked = m[1], plainWords[strings.ToLower(m[2])]
	} else if m := markBefore.FindStringSubmatch(text); m != nil {
		text, marked = m[2], plainWords[strings.ToLower(m[1])]
	}
	text = signAfter.ReplaceAllString(text, "$2$1$3")

	amount, err = f.Parse(text, c)
	var e *money.ParseError
	if errors.As(err, &e) && errors.Is(e, money.ErrDecimals) && !oneGroup.MatchString(text) {
		if shorter, err := f.Parse(text[:e.Offset]+strings.TrimLeft(text[e.Offset:], "0"), c); err == nil {
			return shorter, marked, nil
		}
	}
	return amount, marked, err
}

// soleSymbols are those that a statement in English uses for only one currency.
var soleSymbols = map[string]string{"€": "EUR", "£": "GBP", "₹": "INR"}

// parseUnit reads a currency's code or symbol. A symbol is that of usual if it can be.
func parseUnit(f *money.Formatter, unit string, usual money.Currency) (money.Currency, error) {
	c, err := money.ParseCurrency(unit)
	if err == nil || !strings.ContainsFunc(unit, isCurrencySign) {
		return c, err
	}
	if _, err := f.Parse(unit+"0", usual); err == nil {
		return usual, nil
	}
	if code, ok := soleSymbols[unit]; ok {
		return money.ParseCurrency(code)
	}
	return c, fmt.Errorf("%w: %.16q is not %v in this locale", money.ErrSymbol, unit, usual)
}
