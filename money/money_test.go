package money_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/gnaw-fuzz/gnaw/money"
)

// must unwraps a call whose arguments are known to be good.
func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func currencyOf(code string) money.Currency { return must(money.ParseCurrency(code)) }

func pen(minor int64) money.Amount { return money.New(minor, currencyOf("PEN")) }

// spaces lets a table show U+00A0 as _ and U+202F as ~.
var spaces = strings.NewReplacer("_", "\u00a0", "~", "\u202f")

func TestParseCurrency(t *testing.T) {
	// For the last five, CLDR shows fewer digits than ISO 4217 defines.
	for code, digits := range map[string]int{
		"pen": 2, "Usd": 2, "JPY": 0, "KWD": 3, "CLF": 4, "COP": 2, "IDR": 2, "HUF": 2, "IRR": 2, "IQD": 3,
	} {
		c, err := money.ParseCurrency(code)
		if err != nil || c.String() != strings.ToUpper(code) || c.Digits() != digits {
			t.Errorf("ParseCurrency(%q) = %v with %d digits, %v; want %d digits", code, c, c.Digits(), err, digits)
		}
	}
	for _, code := range []string{"", "$", "US", "USDT", "ZZZ", "uſd"} {
		if c, err := money.ParseCurrency(code); !errors.Is(err, money.ErrUnknownCurrency) {
			t.Errorf("ParseCurrency(%q) = %v, %v; want ErrUnknownCurrency", code, c, err)
		}
	}
}

func TestWithdrawnCurrenciesStayReadable(t *testing.T) {
	for text, minor := range map[string]int64{
		"7.53 HRK": 753, "1.96 BGN": 196, "1.79 ANG": 179, "1.95 DEM": 195, "0.50 SLL": 50, "1936 ITL": 1936, "500 BYR": 500,
	} {
		var a money.Amount
		if err := a.UnmarshalText([]byte(text)); err != nil || a.Minor() != minor || a.String() != text {
			t.Errorf("%s was read as %v, %v; want %d minor units", text, a, err, minor)
		}
	}
}

// After an update of the locale data, this names the codes to add to codes.go.
func TestEveryCurrencyOfTheLocaleDataIsKnown(t *testing.T) {
	for _, code := range currency.GetCurrencyCodes() {
		digits, _ := currency.GetDigits(code)
		if c, err := money.ParseCurrency(code); err != nil || c.Digits() != int(digits) {
			t.Errorf("%s has %d digits, %v; the locale data has %d", code, c.Digits(), err, digits)
		}
	}
}

func TestArithmetic(t *testing.T) {
	add, sub := money.Amount.Add, money.Amount.Sub
	neg := func(a, _ money.Amount) (money.Amount, error) { return a.Neg() }
	dollar := money.New(100, currencyOf("USD"))
	tests := []struct {
		name       string
		op         func(a, b money.Amount) (money.Amount, error)
		a, b, want money.Amount
		err        error
	}{
		{name: "add", op: add, a: pen(9000), b: pen(2250), want: pen(11250)},
		{name: "add zero to the largest", op: add, a: pen(math.MaxInt64), b: pen(0), want: pen(math.MaxInt64)},
		{name: "the largest plus one", op: add, a: pen(math.MaxInt64), b: pen(1), err: money.ErrOverflow},
		{name: "the smallest twice", op: add, a: pen(math.MinInt64), b: pen(math.MinInt64), err: money.ErrOverflow},
		{name: "add dollars", op: add, a: pen(1), b: dollar, err: money.ErrMixedCurrencies},
		{name: "add to the zero Amount", op: add, b: dollar, err: money.ErrMixedCurrencies},
		{name: "subtract", op: sub, a: pen(1), b: pen(2), want: pen(-1)},
		{name: "subtract the smallest", op: sub, a: pen(-1), b: pen(math.MinInt64), want: pen(math.MaxInt64)},
		{name: "the smallest minus one", op: sub, a: pen(math.MinInt64), b: pen(1), err: money.ErrOverflow},
		{name: "subtract dollars", op: sub, a: pen(1), b: dollar, err: money.ErrMixedCurrencies},
		{name: "negate", op: neg, a: pen(5), want: pen(-5)},
		{name: "negate the smallest", op: neg, a: pen(math.MinInt64), err: money.ErrOverflow},
	}
	for _, tt := range tests {
		if got, err := tt.op(tt.a, tt.b); got != tt.want || !errors.Is(err, tt.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", tt.name, got, err, tt.want, tt.err)
		}
	}
}

func TestCompare(t *testing.T) {
	for other, want := range map[int64]int{math.MinInt64: 1, 7: 0, 8: -1} {
		if got, err := pen(7).Compare(pen(other)); got != want || err != nil {
			t.Errorf("7 compared with %d = %d, %v; want %d", other, got, err, want)
		}
	}
	if _, err := pen(7).Compare(money.New(7, currencyOf("USD"))); !errors.Is(err, money.ErrMixedCurrencies) {
		t.Errorf("soles compared with dollars: %v, want ErrMixedCurrencies", err)
	}
}

func TestMulRounds(t *testing.T) {
	tenths := [...]int64{25, -25, 35, 24, -26, 20, 8165, 14}
	for mode, want := range map[money.Rounding][len(tenths)]int64{
		money.HalfUp:   {3, -3, 4, 2, -3, 2, 817, 1},
		money.HalfDown: {2, -2, 3, 2, -3, 2, 816, 1},
		money.HalfEven: {2, -2, 4, 2, -3, 2, 816, 1},
		money.Up:       {3, -3, 4, 3, -3, 2, 817, 2},
		money.Down:     {2, -2, 3, 2, -2, 2, 816, 1},
		money.Ceiling:  {3, -2, 4, 3, -2, 2, 817, 2},
		money.Floor:    {2, -3, 3, 2, -3, 2, 816, 1},
	} {
		for i, minor := range tenths {
			if got, err := pen(minor).Mul(1, 10, mode); got != pen(want[i]) || err != nil {
				t.Errorf("%d × 1/10 in mode %d = %d, %v; want %d", minor, mode, got.Minor(), err, want[i])
			}
		}
	}
}

func TestMulAtTheLimits(t *testing.T) {
	tests := []struct {
		minor, num, den int64
		mode            money.Rounding
		want            int64
		err             error
	}{
		{math.MaxInt64, math.MaxInt64, math.MaxInt64, money.Down, math.MaxInt64, nil},
		{math.MinInt64, -1, -1, money.Down, math.MinInt64, nil},
		{math.MinInt64, 1, -1, money.Down, 0, money.ErrOverflow},
		{math.MaxInt64, math.MaxInt64, 1, money.Down, 0, money.ErrOverflow},
		{1190112520884487201, 31, 2, money.Up, 0, money.ErrOverflow}, // (2⁶⁵-1)/2 rounds to 2⁶⁴
		{1 << 32, 1 << 32, 1, money.Down, 0, money.ErrOverflow},
		{1, 1, 0, money.Down, 0, money.ErrArgument},
		{1, 1, 1, 0, 0, money.ErrArgument},
		{1, 1, 1, money.Floor + 1, 0, money.ErrArgument},
	}
	for _, tt := range tests {
		if got, err := pen(tt.minor).Mul(tt.num, tt.den, tt.mode); got.Minor() != tt.want || !errors.Is(err, tt.err) {
			t.Errorf("%d × %d/%d = %d, %v; want %d, %v", tt.minor, tt.num, tt.den, got.Minor(), err, tt.want, tt.err)
		}
	}
}
