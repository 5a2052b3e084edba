package money_test

import (
	"errors"
	"math/big"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
)

// checkExact fails unless an operation gave the exact result or, where that does not fit, ErrOverflow.
func checkExact(t *testing.T, op string, got money.Amount, err error, want *big.Int) {
	t.Helper()
	if want.IsInt64() && (err != nil || got != pen(want.Int64())) || !want.IsInt64() && !errors.Is(err, money.ErrOverflow) {
		t.Fatalf("%s = %v, %v; the exact result is %v minor units", op, got, err, want)
	}
}

// Model: integers that cannot overflow.
func FuzzArithmetic(f *testing.F) {
	f.Fuzz(func(t *testing.T, x, y int64) {
		a, b, bigA, bigB := pen(x), pen(y), big.NewInt(x), big.NewInt(y)
		sum, err := a.Add(b)
		checkExact(t, "Add", sum, err, new(big.Int).Add(bigA, bigB))
		difference, err := a.Sub(b)
		checkExact(t, "Sub", difference, err, new(big.Int).Sub(bigA, bigB))
		negated, err := a.Neg()
		checkExact(t, "Neg", negated, err, new(big.Int).Neg(bigA))
		if order, err := a.Compare(b); order != bigA.Cmp(bigB) || err != nil {
			t.Fatalf("Compare = %d, %v; want %d", order, err, bigA.Cmp(bigB))
		}
	})
}

// Invariant: two amounts combine only if their currencies are the same.
func FuzzMixedCurrencies(f *testing.F) {
	f.Fuzz(func(t *testing.T, code string, minor int16) {
		c, err := money.ParseCurrency(code)
		if (err != nil) != (c == money.Currency{}) {
			t.Fatalf("ParseCurrency = %v, %v", c, err)
		}
		a, b := pen(1), money.New(int64(minor), c)
		_, addErr := a.Add(b)
		_, subErr := a.Sub(b)
		_, compareErr := a.Compare(b)
		for _, err := range []error{addErr, subErr, compareErr} {
			if errors.Is(err, money.ErrMixedCurrencies) == (c.String() == "PEN") {
				t.Fatalf("%v with %v: %v", a, b, err)
			}
		}
	})
}

// Model: an exact fraction, and a choice between the integers on either side of it.
func FuzzMul(f *testing.F) {
	f.Fuzz(func(t *testing.T, minor, num, den int64, modeByte uint8) {
		mode := money.Rounding(modeByte % 8)
		got, err := pen(minor).Mul(num, den, mode)
		if den == 0 || mode == 0 {
			if !errors.Is(err, money.ErrArgument) {
				t.Fatalf("Mul = %v, %v; want ErrArgument", got, err)
			}
			return
		}
		product := new(big.Int).Mul(big.NewInt(minor), big.NewInt(num))
		checkExact(t, "Mul", got, err, round(new(big.Rat).SetFrac(product, big.NewInt(den)), mode))
	})
}

func round(x *big.Rat, mode money.Rounding) *big.Int {
	floor := new(big.Int).Div(x.Num(), x.Denom())
	if x.IsInt() {
		return floor
	}
	ceiling := new(big.Int).Add(floor, big.NewInt(1))
	inward, outward, even, nearest := floor, ceiling, floor, floor
	if x.Sign() < 0 {
		inward, outward = ceiling, floor
	}
	if floor.Bit(0) == 1 {
		even = ceiling
	}
	side := x.Cmp(new(big.Rat).SetFrac(new(big.Int).Add(floor, ceiling), big.NewInt(2)))
	if side > 0 {
		nearest = ceiling
	}
	if tie, ok := map[money.Rounding]*big.Int{money.HalfUp: outward, money.HalfDown: inward, money.HalfEven: even}[mode]; ok {
		if side == 0 {
			return tie
		}
		return nearest
	}
	return map[money.Rounding]*big.Int{money.Up: outward, money.Down: inward, money.Ceiling: ceiling, money.Floor: floor}[mode]
}
