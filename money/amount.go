package money

import (
	"cmp"
	"fmt"
	"math"
)

// An Amount is a whole number of a currency's minor units. Amounts are
// immutable and can be compared with ==.
//
// The zero Amount has no currency and mixes with none: start a sum from New(0, c).
type Amount struct {
	minor    int64
	currency Currency
}

// New returns an amount of minor units: New(115, usd) is $1.15.
func New(minor int64, c Currency) Amount { return Amount{minor, c} }

// Minor returns the amount in minor units.
func (a Amount) Minor() int64 { return a.minor }

// Currency returns the amount's currency.
func (a Amount) Currency() Currency { return a.currency }

// Add returns a+b. It fails with [ErrMixedCurrencies] or [ErrOverflow].
func (a Amount) Add(b Amount) (Amount, error) {
	if err := sameCurrency(a, b); err != nil {
		return Amount{}, err
	}
	sum := a.minor + b.minor
	if (sum > a.minor) != (b.minor > 0) {
		return Amount{}, fmt.Errorf("money: %v plus %v: %w", a, b, ErrOverflow)
	}
	return New(sum, a.currency), nil
}

// Sub returns a-b. It fails with [ErrMixedCurrencies] or [ErrOverflow].
func (a Amount) Sub(b Amount) (Amount, error) {
	if err := sameCurrency(a, b); err != nil {
		return Amount{}, err
	}
	difference := a.minor - b.minor
	if (difference < a.minor) != (b.minor > 0) {
		return Amount{}, fmt.Errorf("money: %v minus %v: %w", a, b, ErrOverflow)
	}
	return New(difference, a.currency), nil
}

// Neg returns -a. It fails with [ErrOverflow] for the smallest int64.
func (a Amount) Neg() (Amount, error) {
	return New(0, a.currency).Sub(a)
}

// Compare returns -1, 0 or +1 as a is less than, equal to or greater than b.
// It fails with [ErrMixedCurrencies].
func (a Amount) Compare(b Amount) (int, error) {
	if err := sameCurrency(a, b); err != nil {
		return 0, err
	}
	return cmp.Compare(a.minor, b.minor), nil
}

func sameCurrency(a, b Amount) error {
	if a.currency != b.currency {
		return fmt.Errorf("money: %w: %q and %q", ErrMixedCurrencies, a.currency, b.currency)
	}
	return nil
}

// magnitude returns |n|, which for the smallest int64 only a uint64 can hold.
func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// signed undoes magnitude, and reports whether the result fits.
func signed(m uint64, negative bool) (int64, bool) {
	if negative {
		return int64(-m), m <= -math.MinInt64
	}
	return int64(m), m <= math.MaxInt64
}
