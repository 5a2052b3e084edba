package money_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/money"
)

var (
	anyLocale = fuzz.OneOf(locales...)
	anyStyle  = fuzz.OneOf(slices.Sorted(maps.Keys(styles))...)
	anyCode   = fuzz.OneOf(currency.GetCurrencyCodes()...)
)

// drawAmount draws in two named steps, so that a failure shows a code and a number.
func drawAmount(t *fuzz.T) money.Amount {
	c := currencyOf(anyCode.Draw(t, "currency"))
	return money.New(anyMinor.Draw(t, "minor"), c)
}

// Round trip: a locale reads what it writes, whichever style each side has.
func FuzzFormatRoundTrip(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		amount, locale := drawAmount(t), anyLocale.Draw(t, "locale")
		writer := formatter(locale, anyStyle.Draw(t, "written"))
		reader := formatter(locale, anyStyle.Draw(t, "read"))
		fuzz.RoundTrip(t, amount, fuzz.Infallible(writer.Format), func(text string) (money.Amount, error) {
			return reader.Parse(text, amount.Currency())
		})
	})
}

// Round trip: through text and through JSON.
func FuzzMarshal(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		amount := drawAmount(t)
		fuzz.RoundTrip(t, amount, money.Amount.MarshalText, func(text []byte) (a money.Amount, err error) {
			err = a.UnmarshalText(text)
			return a, err
		})
		fuzz.RoundTrip(t, amount, money.Amount.MarshalJSON, func(data []byte) (a money.Amount, err error) {
			err = json.Unmarshal(data, &a)
			return a, err
		})
	})
}

// Equivalence: what Format learned from a few probes holds for every amount.
// It compares codes, since we mend some of bojanz/currency's symbols.
func FuzzFormatLikeBojanz(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		amount, locale := drawAmount(t), anyLocale.Draw(t, "locale")
		style := fuzz.OneOf("code", "accounting code").Draw(t, "style")
		peer := currency.NewFormatter(currency.NewLocale(locale))
		peer.CurrencyDisplay, peer.AccountingStyle = currency.DisplayCode, style != "code"
		fuzz.Equivalent(t, amount, fuzz.Infallible(formatter(locale, style).Format), func(a money.Amount) (string, error) {
			theirs, err := currency.NewAmountFromInt64(a.Minor(), a.Currency().String())
			return peer.Format(theirs), err
		})
	})
}

// Metamorphic: no habit of a typist changes the amount.
func FuzzParseAsTyped(f *testing.F) {
	habits := map[string]func(string) string{
		"lower case":    strings.ToLower,
		"no code":       strings.NewReplacer("EUR", "").Replace,
		"no grouping":   strings.NewReplacer("\u202f", "").Replace,
		"plain spaces":  strings.NewReplacer("\u202f", " ", "\u00a0", " ").Replace,
		"thin spaces":   strings.NewReplacer("\u202f", "\u2009").Replace,
		"real minus":    strings.NewReplacer("-", "−").Replace,
		"no last zero":  strings.NewReplacer("0\u00a0", "\u00a0").Replace,
		"padded":        func(s string) string { return " " + s + "\r\n" },
		"no first zero": func(s string) string { return strings.Replace(s, "-0,", "-,", 1) },
		"parentheses": func(s string) string {
			if rest, negative := strings.CutPrefix(s, "-"); negative {
				return "(" + rest + ")"
			}
			return s
		},
	}
	anyHabits := fuzz.Distinct(fuzz.OneOf(slices.Sorted(maps.Keys(habits))...), 1, 4)
	french, euro := formatter("fr-FR", "code"), currencyOf("EUR")
	fuzz.Check(f, func(t *fuzz.T) {
		written := french.Format(money.New(anyMinor.Draw(t, "minor"), euro))
		read := func(text string) money.Amount { return must(french.Parse(text, euro)) }
		fuzz.Metamorphic(t, written, read, func(text string) string {
			for _, habit := range anyHabits.Draw(t, "habits") {
				text = habits[habit](text)
			}
			return text
		}, nil)
	})
}
