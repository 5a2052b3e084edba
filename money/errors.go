package money

import (
	"errors"
	"fmt"
)

// Causes of failure, to be matched with [errors.Is].
var (
	ErrUnknownCurrency = errors.New("unknown currency")
	ErrUnknownLocale   = errors.New("unknown locale")
	ErrMixedCurrencies = errors.New("mixed currencies")
	ErrOverflow        = errors.New("amount out of range")
	ErrArgument        = errors.New("invalid argument")
)

// Causes that a [ParseError] holds, beside [ErrOverflow] and [ErrUnknownCurrency].
var (
	ErrNoDigits    = errors.New("no digits")
	ErrDecimals    = errors.New("too many decimals for the currency")
	ErrDecimalMark = errors.New("wrong decimal mark")
	ErrGrouping    = errors.New("misplaced group separator")
	ErrSymbol      = errors.New("not the currency's symbol or code")
	ErrSign        = errors.New("more than one sign")
	ErrSyntax      = errors.New("malformed amount")
	ErrTooLong     = errors.New("text too long")
)

// A ParseError says where and why a text is not an amount.
type ParseError struct {
	Text   string // the input, cut to MaxTextLen bytes
	Offset int    // of the fault in Text, in bytes from 0
	Err    error  // the cause
}

func (e *ParseError) Error() string {
	return fmt.Sprintf("money: %q at offset %d: %v", e.Text, e.Offset, e.Err)
}

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }
