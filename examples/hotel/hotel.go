// Package hotel prices a stay in a standard and in a superior room.
package hotel

import (
	"errors"

	"github.com/gnaw-fuzz/gnaw/money"
)

// What a child pays of an adult's price, in percent.
const (
	standardShare = 80
	superiorShare = 75
)

// A Stay is the guests, and each room's price for an adult and a night.
type Stay struct {
	Nights, Adults, Children int64
	Standard, Superior       money.Amount
}

// Totals are what a stay costs in each room.
type Totals struct{ Standard, Superior money.Amount }

// Price returns both totals, each rounded half up once.
func Price(s Stay) (Totals, error) {
	standard, standardErr := s.total(s.Standard, standardShare)
	superior, superiorErr := s.total(s.Superior, superiorShare)
	return Totals{standard, superior}, errors.Join(standardErr, superiorErr)
}

func (s Stay) total(price money.Amount, childShare int64) (money.Amount, error) {
	return price.Mul(s.Nights*(100*s.Adults+childShare*s.Children), 100, money.HalfUp)
}
