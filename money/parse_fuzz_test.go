package money_test

import (
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
)

// checkParseError fails unless err says where in its text the fault is, and why.
func checkParseError(t *testing.T, err error) {
	t.Helper()
	var e *money.ParseError
	if !errors.As(err, &e) || e.Offset < 0 || e.Offset > len(e.Text) || !strings.Contains(e.Error(), errors.Unwrap(e).Error()) {
		t.Fatalf("got %#v, want a ParseError with an offset inside its text", err)
	}
}

// No panic: any text is a typed error or an amount, which then round-trips.
func FuzzParse(f *testing.F) {
	f.Fuzz(func(t *testing.T, text, code string, localeIndex uint8) {
		c, _ := money.ParseCurrency(code) // the zero Currency is an input too
		locale := formatter(locales[int(localeIndex)%len(locales)], "symbol")
		amount, err := locale.Parse(text, c)
		if err != nil {
			checkParseError(t, err)
			return
		}
		if again, err := locale.Parse(locale.Format(amount), c); again != amount {
			t.Fatalf("read %v, which came back as %v, %v", amount, again, err)
		}
	})
}

// Model: the grammar of a bare en-US number as a regexp, and its value from math/big.
// It sees both a text wrongly refused and one wrongly accepted, which no round trip can.
func FuzzParseNumber(f *testing.F) {
	grammar := regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d{0,2})?|\.\d{1,2})$`)
	foreign := regexp.MustCompile(`[^-+.,\d]+`)
	american := formatter("en-US", "symbol")
	f.Fuzz(func(t *testing.T, text string) {
		// Dropping the other characters keeps the two inputs in three that a skip would waste.
		text = foreign.ReplaceAllString(text[:min(len(text), money.MaxTextLen)], "")
		got, err := american.Parse(text, currencyOf("PEN"))
		if !grammar.MatchString(text) {
			checkParseError(t, err)
			return
		}
		soles, _ := new(big.Rat).SetString(strings.ReplaceAll(text, ",", ""))
		checkExact(t, "Parse", got, err, soles.Mul(soles, big.NewRat(100, 1)).Num())
	})
}

// No panic: any tag is refused as such, or gives a formatter that round-trips.
func FuzzNewFormatter(f *testing.F) {
	f.Fuzz(func(t *testing.T, locale string, minor int64) {
		formatter, err := money.NewFormatter(locale, money.WithAccounting())
		if err != nil {
			if !errors.Is(err, money.ErrUnknownLocale) {
				t.Fatalf("got %v, want ErrUnknownLocale", err)
			}
			return
		}
		text := formatter.Format(pen(minor))
		if got, err := formatter.Parse(text, currencyOf("PEN")); got != pen(minor) {
			t.Fatalf("%q reads back as %v, %v", text, got, err)
		}
	})
}

// Round trip, from the text's side: what is accepted survives being written again.
func FuzzUnmarshalText(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second money.Amount
		if err := first.UnmarshalText(data); err != nil {
			checkParseError(t, err)
			return
		}
		text, err := first.MarshalText()
		if err != nil || second.UnmarshalText(text) != nil || second != first {
			t.Fatalf("%v was written as %q, %v, and came back as %v", first, text, err, second)
		}
	})
}

// Round trip, as above, through encoding/json.
func FuzzUnmarshalJSON(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second money.Amount
		if err := json.Unmarshal(data, &first); err != nil && first != (money.Amount{}) {
			t.Fatalf("the amount became %v in spite of %v", first, err)
		}
		text, err := json.Marshal(first)
		if err != nil || json.Unmarshal(text, &second) != nil || second != first {
			t.Fatalf("%v was written as %s, %v, and came back as %v", first, text, err, second)
		}
	})
}
