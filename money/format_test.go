package money_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"github.com/gnaw-fuzz/gnaw/money"
)

// locales has every numbering system, separator, grouping and sign pattern in
// the data, and the languages whose symbols hold dots, spaces or direction marks.
// Seeds pick from it by position, so new ones go last.
var locales = strings.Fields(`en-US es-PE de-DE es-ES fr-FR de-CH en-IN pt-BR
	af ar ar-DZ ar-EG as bg bn bs da de-AT en-FR en-NL en-ZA es-AR es-CL es-PA es-PY es-VE et fa fa-AF fi
	fr-CA fr-CH he hi hu it-CH ja kk-Arab km ko mr my nb ne nl pa pl ps pt-CV pt-PT ru sd si sl so sv
	ta th tr ur ur-IN uz zh-CN zh-TW es-MX`)

var styles = map[string][]money.FormatOption{
	"symbol":          {money.WithSymbol()},
	"code":            {money.WithCode()},
	"accounting":      {money.WithAccounting()},
	"accounting code": {money.WithAccounting(), money.WithCode()},
}

var formatters sync.Map

// formatter keeps each formatter it makes, which spares a target that work on every input.
func formatter(locale, style string) *money.Formatter {
	key := [2]string{locale, style}
	f, ok := formatters.Load(key)
	if !ok {
		f, _ = formatters.LoadOrStore(key, must(money.NewFormatter(locale, styles[style]...)))
	}
	return f.(*money.Formatter)
}

func TestFormat(t *testing.T) {
	tests := []struct {
		locale, style, code string
		minor               int64
		want                string
	}{
		{"es-PE", "symbol", "PEN", 123456789, "S/_1,234,567.89"},
		{"es-PE", "symbol", "PEN", -1, "-S/_0.01"},
		{"en-US", "symbol", "USD", 123456789, "$1,234,567.89"},
		{"en-US", "symbol", "USD", -1, "-$0.01"},
		{"en-US", "accounting", "USD", -1, "($0.01)"},
		{"de-DE", "symbol", "EUR", 123456789, "1.234.567,89_€"},
		{"de-DE", "symbol", "EUR", -1, "-0,01_€"},
		{"es-ES", "symbol", "EUR", 123456789, "1.234.567,89_€"},
		{"es-ES", "symbol", "EUR", 123450, "1234,50_€"},
		{"es-ES", "symbol", "EUR", 1234500, "12.345,00_€"},
		{"es-ES", "symbol", "EUR", -1, "-0,01_€"},
		{"fr-FR", "symbol", "EUR", 123456789, "1~234~567,89_€"},
		{"fr-FR", "symbol", "EUR", -1, "-0,01_€"},
		{"de-CH", "symbol", "CHF", 123456789, "CHF_1'234'567.89"},
		{"de-CH", "symbol", "CHF", -1, "CHF-0.01"},
		{"en-IN", "symbol", "INR", 123456789, "₹12,34,567.89"},
		{"en-IN", "symbol", "INR", -1, "-₹0.01"},
		{"pt-BR", "symbol", "BRL", 123456789, "R$_1.234.567,89"},
		{"pt-BR", "symbol", "BRL", -1, "-R$_0,01"},
		{"en-US", "symbol", "KWD", 1234567890, "KWD_1,234,567.890"},
		{"en-US", "symbol", "KWD", -10, "-KWD_0.010"},
		{"en-US", "symbol", "USD", math.MinInt64, "-$92,233,720,368,547,758.08"},
		{"en-US", "symbol", "USD", 0, "$0.00"},
		{"en-US", "symbol", "JPY", 1000, "¥1,000"},
		{"en-US", "symbol", "XCG", 100, "Cg._1.00"},
		{"es-MX", "symbol", "MXN", 100, "$1.00"},
		{"es-MX", "symbol", "USD", 100, "USD_1.00"},
		{"en-US", "code", "USD", 115, "USD_1.15"},
		{"en-US", "accounting code", "USD", -115, "(USD_1.15)"},
		{"bn", "code", "BDT", 123456789, "১২,৩৪,৫৬৭.৮৯_BDT"},

		// Other spellings of a locale.
		{"ES_pe", "symbol", "PEN", 100, "S/_1.00"},
		{"en-Latn-IN", "symbol", "INR", 10000000, "₹1,00,000.00"},
		{"de-CH-1996-u-co-phonebk", "symbol", "CHF", 100000, "CHF_1'000.00"},
		{"zh-TW", "symbol", "TWD", 100, "$1.00"},
		{"ms-ID", "symbol", "IDR", 100000, "Rp_1.000,00"},
		{"iw", "code", "ILS", 100, "\u200f1.00_\u200fILS"},
		{"en-US", "symbol", "HRK", 100, "HRK_1.00"},
		{"zh-SG", "symbol", "SGD", 100, "$1.00"},
	}
	for _, tt := range tests {
		f, amount := formatter(tt.locale, tt.style), money.New(tt.minor, currencyOf(tt.code))
		got := f.Format(amount)
		if want := spaces.Replace(tt.want); got != want {
			t.Errorf("%v in %s, %s style = %q, want %q", amount, tt.locale, tt.style, got, want)
		}
		if back, err := f.Parse(got, amount.Currency()); back != amount {
			t.Errorf("%q in %s reads back as %v, %v", got, tt.locale, back, err)
		}
	}
}

func TestFormatTheZeroAmount(t *testing.T) {
	if got := formatter("es-PE", "symbol").Format(money.Amount{}); got != "0" {
		t.Errorf("got %q, want a bare 0", got)
	}
}

func TestNewFormatterRefusesUnknownLocales(t *testing.T) {
	for _, locale := range []string{
		"", "und", "xx", "english", "en US", "en-US.UTF-8", "x-mine", "ar-EG-u-nu-latn",
		"fo", "fo-FO", "lb-LU", "mt", "uz-Arab", "uz-AF", "pa-PK", "en-Cyrl", "en-x" + strings.Repeat("-a", 126),
	} {
		if _, err := money.NewFormatter(locale); !errors.Is(err, money.ErrUnknownLocale) {
			t.Errorf("NewFormatter(%q): %v, want ErrUnknownLocale", locale, err)
		}
	}
}

// bojanz/currency does not list its languages, but one that it has differs from English somewhere.
func TestNewFormatterTakesTheLanguagesInTheData(t *testing.T) {
	amount := must(currency.NewAmount("-1234567.89", "USD"))
	sample := func(id string) []string {
		locale := currency.NewLocale(id)
		texts := []string{currency.NewFormatter(locale).Format(amount)}
		for _, code := range currency.GetCurrencyCodes() {
			symbol, _ := currency.GetSymbol(code, locale)
			texts = append(texts, symbol)
		}
		return texts
	}
	english := sample("en")
	for _, base := range language.Supported.BaseLanguages() {
		id := language.Make(base.String()).String()
		if id != base.String() {
			continue // another name for a language
		}
		_, err := money.NewFormatter(id)
		if inData := id == "en" || !slices.Equal(sample(id), english); inData != (err == nil) {
			t.Errorf("%s: in the data is %t, and NewFormatter gave %v", id, inData, err)
		}
	}
}

func TestEveryCurrencyReadsBack(t *testing.T) {
	for _, locale := range locales {
		f := formatter(locale, "symbol")
		for _, code := range currency.GetCurrencyCodes() {
			for _, minor := range []int64{math.MinInt64, 0, 123456} {
				amount := money.New(minor, currencyOf(code))
				if got, err := f.Parse(f.Format(amount), amount.Currency()); got != amount {
					t.Errorf("%s: %v reads back as %v, %v", locale, amount, got, err)
				}
			}
		}
	}
}

func TestFormatterIsSafeToShare(t *testing.T) {
	f := must(money.NewFormatter("es-PE"))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, want := f.Format(pen(11250)), "S/\u00a0112.50"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	group.Wait()
}

func TestTheLastStyleHolds(t *testing.T) {
	f := must(money.NewFormatter("en-US", money.WithCode(), money.WithSymbol()))
	if got := f.Format(money.New(115, currencyOf("USD"))); got != "$1.15" {
		t.Errorf("got %q, want $1.15", got)
	}
}
