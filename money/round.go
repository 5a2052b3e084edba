package money

import (
	"fmt"
	"math"
	"math/bits"
)

// A Rounding says what becomes of a fraction of a minor unit.
// The zero Rounding is invalid: the choice is always the caller's.
type Rounding int

// The rounding modes, with what each makes of 2.5 and -2.5.
const (
	HalfUp   Rounding = iota + 1 // to the nearest, ties away from zero: 3, -3
	HalfDown                     // to the nearest, ties toward zero: 2, -2
	HalfEven                     // to the nearest, ties to the even unit: 2, -2
	Up                           // away from zero: 3, -3
	Down                         // toward zero: 2, -2
	Ceiling                      // toward positive infinity: 3, -2
	Floor                        // toward negative infinity: 2, -3
)

// Mul returns a × num / den, rounded once. The product is held in 128 bits, so
// it fails with [ErrOverflow] only if the result itself does not fit. A zero
// den or an unknown mode is an [ErrArgument].
func (a Amount) Mul(num, den int64, mode Rounding) (Amount, error) {
	if den == 0 {
		return Amount{}, fmt.Errorf("money: %w: the denominator is zero", ErrArgument)
	}
	if mode < HalfUp || mode > Floor {
		return Amount{}, fmt.Errorf("money: %w: unknown rounding mode %d", ErrArgument, mode)
	}
	minor, ok := mulDiv(a.minor, num, den, mode)
	if !ok {
		return Amount{}, fmt.Errorf("money: %v times %d/%d: %w", a, num, den, ErrOverflow)
	}
	return New(minor, a.currency), nil
}

// mulDiv returns n × num / den, and reports whether it fits.
func mulDiv(n, num, den int64, mode Rounding) (int64, bool) {
	negative := n^num^den < 0
	divisor := magnitude(den)
	hi, lo := bits.Mul64(magnitude(n), magnitude(num))
	if hi >= divisor {
		return 0, false
	}
	quotient, remainder := bits.Div64(hi, lo, divisor)
	if remainder != 0 && mode.awayFromZero(quotient, remainder, divisor, negative) {
		if quotient == math.MaxUint64 {
			return 0, false
		}
		quotient++
	}
	return signed(quotient, negative)
}

// awayFromZero reports whether the inexact magnitude quotient + remainder/divisor
// rounds to the next unit.
func (r Rounding) awayFromZero(quotient, remainder, divisor uint64, negative bool) bool {
	missing := divisor - remainder
	switch r {
	case HalfUp:
		return remainder >= missing
	case HalfDown:
		return remainder > missing
	case HalfEven:
		return remainder > missing || remainder == missing && quotient%2 == 1
	case Ceiling:
		return !negative
	case Floor:
		return negative
	default:
		return r == Up
	}
}
