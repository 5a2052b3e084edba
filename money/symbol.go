package money

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bojanz/currency"
)

var (
	english      = currency.NewLocale("en")     // has "$" and "¥"
	worldEnglish = currency.NewLocale("en-001") // has "US$" and "JP¥"
)

// symbolIn returns a currency's symbol in a locale, or its code if it has none.
//
// Where CLDR has only the code, bojanz/currency lends the English symbol. In
// es-MX that makes dollars look exactly like pesos, so there the code stays.
func symbolIn(locale currency.Locale, code string) string {
	symbol := listedSymbol(locale, code)
	if symbol != code && symbol == listedSymbol(english, code) && meansAnother(locale, symbol, code) {
		return code
	}
	return symbol
}

// readableSymbols returns the symbols that can mean only this currency in a
// locale, its own first, without the direction marks around them.
func readableSymbols(locale currency.Locale, code string) []string {
	own := cmp.Or(strings.TrimFunc(symbolIn(locale, code), isBlank), code)
	symbols := []string{own}
	undotted := strings.TrimSuffix(own, ".") // people type "kr" for "kr."
	for _, symbol := range []string{undotted, listedSymbol(english, code), listedSymbol(worldEnglish, code)} {
		if symbol != code && !slices.Contains(symbols, symbol) && !meansAnother(locale, symbol, code) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// meansAnother reports whether a locale gives symbol to any currency but code.
func meansAnother(locale currency.Locale, symbol, code string) bool {
	return slices.ContainsFunc(currency.GetCurrencyCodes(), func(other string) bool {
		return other != code && strings.EqualFold(listedSymbol(locale, other), symbol)
	})
}

func listedSymbol(locale currency.Locale, code string) string {
	symbol, _ := currency.GetSymbol(code, locale)
	return symbol
}
