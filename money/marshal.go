package money

import (
	"encoding/json"
	"fmt"
	"strings"
)

// String returns the amount as a decimal number and its code, such as
// "-1234.50 PEN", whatever the locale.
func (a Amount) String() string {
	return strings.TrimSuffix(a.decimal()+" "+a.currency.code, " ")
}

func (a Amount) decimal() string {
	var b []byte
	if a.minor < 0 {
		b = append(b, '-')
	}
	return string(plain.appendNumber(b, magnitude(a.minor), a.currency.Digits()))
}

// MarshalText writes what [Amount.String] returns. An amount with no currency
// could not be read back, and is an [ErrUnknownCurrency].
func (a Amount) MarshalText() ([]byte, error) {
	if err := a.checkCurrency(); err != nil {
		return nil, err
	}
	return []byte(a.String()), nil
}

// UnmarshalText reads what [Amount.MarshalText] writes, also with fewer
// decimals. Every error is a [*ParseError], and leaves a unchanged.
func (a *Amount) UnmarshalText(text []byte) error {
	s := scanner{notation: &plain, text: string(text)}
	if err := checkLength(s.text); err != nil {
		return err
	}
	number, code, _ := strings.Cut(s.text, " ")
	var ok bool
	if s.currency, ok = lookupCurrency(code); !ok {
		return s.fail(len(s.text)-len(code), ErrUnknownCurrency)
	}
	s.negative = s.accept('-')
	if err := s.number(); err != nil {
		return err
	}
	if s.pos != len(number) {
		return s.unexpected()
	}
	amount, err := s.amount()
	if err == nil {
		*a = amount
	}
	return err
}

// jsonAmount holds the number in a string, which no JSON reader turns into a float.
type jsonAmount struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
}

// MarshalJSON writes an object such as {"amount":"-1234.50","currency":"PEN"},
// or null for the zero Amount.
func (a Amount) MarshalJSON() ([]byte, error) {
	if a == (Amount{}) {
		return []byte("null"), nil
	}
	if err := a.checkCurrency(); err != nil {
		return nil, err
	}
	return json.Marshal(jsonAmount{a.decimal(), a.currency.code})
}

// UnmarshalJSON reads what [Amount.MarshalJSON] writes. Null and errors leave a unchanged.
func (a *Amount) UnmarshalJSON(data []byte) error {
	var object *jsonAmount
	if err := json.Unmarshal(data, &object); err != nil {
		return fmt.Errorf(`money: want {"amount":"1.15","currency":"USD"}: %w`, err)
	}
	if object == nil {
		return nil
	}
	return a.UnmarshalText([]byte(object.Amount + " " + object.Currency))
}

func (a Amount) checkCurrency() error {
	if a.currency == (Currency{}) {
		return fmt.Errorf("money: %w: the amount %v has none", ErrUnknownCurrency, a)
	}
	return nil
}

// MarshalText writes the currency's code. The zero Currency could not be read
// back, and is an [ErrUnknownCurrency].
func (c Currency) MarshalText() ([]byte, error) {
	if c == (Currency{}) {
		return nil, fmt.Errorf("money: %w: the zero Currency has no code", ErrUnknownCurrency)
	}
	return []byte(c.code), nil
}

// UnmarshalText reads a code as [ParseCurrency] does. An error leaves c unchanged.
func (c *Currency) UnmarshalText(text []byte) error {
	parsed, err := ParseCurrency(string(text))
	if err == nil {
		*c = parsed
	}
	return err
}

// MarshalJSON writes the code as a string, or null for the zero Currency.
// Package json reads the string back through [Currency.UnmarshalText].
func (c Currency) MarshalJSON() ([]byte, error) {
	if c == (Currency{}) {
		return []byte("null"), nil
	}
	return json.Marshal(c.code)
}
