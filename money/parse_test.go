package money_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/gnaw-fuzz/gnaw/money"
)

func TestParse(t *testing.T) {
	tests := []struct {
		locale, code, text string
		want               int64
	}{
		{"en-US", "USD", "1.15", 115},
		{"fr-FR", "EUR", "14 000,12 EUR", 1400012},
		{"de-DE", "EUR", "1.127,54 €", 112754},
		{"es-PE", "PEN", "S/ 112.50", 11250},
		{"es-PE", "PEN", "S/ -0.01", -1},

		{"fr-FR", "EUR", "\t1\u2009234_567~890,1\u3000€\r\n", 123456789010},
		{"de-DE", "EUR", "1 234,56", 123456},
		{"de-CH", "CHF", "1’234.50", 123450},
		{"es-ES", "EUR", "1.234,50", 123450},
		{"en-IN", "INR", "1,23,45,678", 1234567800},
		{"en-US", "USD", "uSd1234567", 123456700},
		{"en-US", "USD", "$5 USD", 500},
		{"en-US", "USD", "US$5", 500},
		{"en-US", "USD", "$.5", 50},
		{"en-US", "USD", "USD.5", 50},
		{"en-US", "USD", "007.", 700},
		{"en-US", "USD", strings.Repeat("0", 255) + "7", 700},
		{"en-US", "USD", "+5", 500},
		{"ar-EG", "EGP", "٫٥", 50},
		{"en-US", "USD", "−5", -500},
		{"en-US", "USD", "-0", 0},
		{"en-US", "USD", "$ (1,000.5)", -100050},
		{"en-US", "USD", "92233720368547758.07", math.MaxInt64},
		{"en-US", "USD", "-92233720368547758.08", math.MinInt64},
		{"en-US", "KWD", "1.5", 1500},
		{"de-DE", "EUR", "(,05) €", -5},
		{"es-PE", "PEN", "s/ .50", 50},
		{"es-PE", "USD", "$5", 500},
		{"da", "DKK", "5 kr", 500},
		{"ja", "JPY", "¥500", 500},
		{"fr-CA", "USD", "5 $ US", 500},
		{"so", "SOS", "sos 5", 500},
		{"ar-EG", "EGP", "١٬٢٣٤٫٥ ج.م.", 123450},
		{"ar-EG", "EGP", "12", 1200},
	}
	for _, tt := range tests {
		c := currencyOf(tt.code)
		if got, err := formatter(tt.locale, "symbol").Parse(spaces.Replace(tt.text), c); got != money.New(tt.want, c) {
			t.Errorf("%s: Parse(%q) = %v, %v; want %d minor units", tt.locale, tt.text, got, err, tt.want)
		}
	}
}

func TestParseNeverGuesses(t *testing.T) {
	tests := []struct {
		locale, code, text string
		offset             int
		cause              error
	}{
		{"en-US", "USD", "1,2,3", 1, money.ErrGrouping},
		{"en-US", "USD", "1$2", 2, money.ErrSyntax},
		{"en-US", "USD", "1.234,56", 4, money.ErrDecimals},
		{"en-US", "USD", "1e3", 1, money.ErrSymbol},
		{"en-US", "USD", "NaN", 0, money.ErrNoDigits},
		{"de-DE", "EUR", "1.5", 1, money.ErrGrouping},

		{"en-US", "USD", "", 0, money.ErrNoDigits},
		{"en-US", "USD", "-$.", 0, money.ErrNoDigits},
		{"en-US", "USD", "1.150", 4, money.ErrDecimals},
		{"en-US", "JPY", "5.0", 2, money.ErrDecimals},
		{"en-US", "USD", ",123", 0, money.ErrGrouping},
		{"en-US", "USD", "0,125", 1, money.ErrGrouping},
		{"en-US", "USD", "1234,567", 4, money.ErrGrouping},
		{"en-US", "USD", "1,234,", 5, money.ErrGrouping},
		{"en-US", "USD", "1,2345", 1, money.ErrGrouping},
		{"en-US", "USD", "1,234 567", 5, money.ErrGrouping},
		{"en-US", "USD", "1.2,3", 3, money.ErrGrouping},
		{"en-US", "USD", "12 50", 2, money.ErrGrouping},
		{"en-US", "USD", "1\t234", 2, money.ErrSyntax},
		{"en-IN", "INR", "1,234,567", 1, money.ErrGrouping},
		{"en-IN", "INR", "123,456", 3, money.ErrGrouping},
		{"en-US", "USD", "1.2.3", 3, money.ErrDecimalMark},
		{"fr-FR", "EUR", "12.50", 2, money.ErrDecimalMark},
		{"es-PE", "PEN", "S/.50", 2, money.ErrDecimalMark},
		{"es-PE", "PEN", "S/. 50", 2, money.ErrDecimalMark},
		{"en-US", "USD", "€5", 0, money.ErrSymbol},
		{"en-US", "USD", "5 EUR", 2, money.ErrSymbol},
		{"en-US", "USD", "CA$5", 0, money.ErrSymbol},
		{"en-CA", "USD", "$5", 0, money.ErrSymbol},
		{"en-US", "USD", "$$5", 1, money.ErrSyntax},
		{"en-US", "USD", "--5", 1, money.ErrSign},
		{"en-US", "USD", "+$-5", 2, money.ErrSign},
		{"en-US", "USD", "(-5)", 1, money.ErrSign},
		{"en-US", "USD", "-5-", 2, money.ErrSign},
		{"de-DE", "EUR", "5,-", 2, money.ErrSyntax},
		{"en-US", "USD", "(5", 2, money.ErrSyntax},
		{"en-US", "USD", "5)", 1, money.ErrSyntax},
		{"en-US", "USD", "5\xff", 1, money.ErrSyntax},
		{"en-US", "USD", "5\x01", 1, money.ErrSyntax},
		{"en-US", "USD", "5:", 1, money.ErrSyntax},
		{"en-US", "USD", "1’234", 1, money.ErrSyntax},
		{"fr-FR", "EUR", ".50", 0, money.ErrDecimalMark},
		{"ar-EG", "EGP", "١٫٢٫٣", 6, money.ErrDecimalMark},
		{"fr-CA", "USD", "5 $xUS", 2, money.ErrSymbol},
		{"ar-EG", "EGP", "1٢", 1, money.ErrSyntax},
		{"en-US", "USD", "$92233720368547758.08", 1, money.ErrOverflow},
		{"en-US", "USD", "-92233720368547758.09", 1, money.ErrOverflow},
		{"en-US", "USD", "184467440737095516.16", 0, money.ErrOverflow},
		{"en-US", "USD", "92233720368547759", 0, money.ErrOverflow},
		{"en-US", "USD", strings.Repeat("0", money.MaxTextLen+1), money.MaxTextLen, money.ErrTooLong},
	}
	for _, tt := range tests {
		got, err := formatter(tt.locale, "symbol").Parse(tt.text, currencyOf(tt.code))
		var e *money.ParseError
		if !errors.As(err, &e) || e.Offset != tt.offset || !errors.Is(e, tt.cause) {
			t.Errorf("%s: Parse(%q) = %v, %v; want %q at offset %d", tt.locale, tt.text, got, err, tt.cause, tt.offset)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"$":     `money: "$" at offset 0: no digits`,
		"1.234": `money: "1.234" at offset 4: too many decimals for the currency: USD has 2`,
		"1.2.3": `money: "1.2.3" at offset 3: wrong decimal mark: want a single '.'`,
		"€5":    `money: "€5" at offset 0: not the currency's symbol or code: want "$"`,
		"--5":   `money: "--5" at offset 1: more than one sign`,
		"5!":    `money: "5!" at offset 1: malformed amount: unexpected '!'`,
	} {
		if _, err := formatter("en-US", "symbol").Parse(text, currencyOf("USD")); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestParseNeedsACurrency(t *testing.T) {
	if _, err := formatter("en-US", "symbol").Parse("5", money.Currency{}); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("got %v, want ErrUnknownCurrency", err)
	}
}

func TestParseRefusesEveryOtherCurrency(t *testing.T) {
	// These locales have many symbols that start or end like others.
	for _, locale := range []string{"en-US", "en-CA", "en-ZA", "es-MX", "fr-CA", "sv", "ar"} {
		f := formatter(locale, "symbol")
		for _, written := range currency.GetCurrencyCodes() {
			text := f.Format(money.New(0, currencyOf(written)))
			for _, read := range currency.GetCurrencyCodes() {
				if _, err := f.Parse(text, currencyOf(read)); err == nil && read != written {
					t.Errorf("%s: %q, which is in %s, was read as %s", locale, text, written, read)
				}
			}
		}
	}
}
