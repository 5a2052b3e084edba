// Package formattest keeps the earlier formatter, as the oracle for its rewrites.
package formattest

import (
	"strings"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/money"
)

// LikeEarlier is the property that a formatter writes every amount as the earlier one did.
func LikeEarlier(soles func(cents int64) string) func(*fuzz.T) {
	return func(t *fuzz.T) {
		cents := fuzz.AnyInt[int64]().Draw(t, "cents")
		fuzz.Equivalent(t, cents, fuzz.Infallible(soles), earlier)
	}
}

func earlier(cents int64) (string, error) {
	sol, err := money.ParseCurrency("PEN")
	if err != nil {
		return "", err
	}
	return "S/ " + strings.TrimSuffix(money.New(cents, sol).String(), " PEN"), nil
}
