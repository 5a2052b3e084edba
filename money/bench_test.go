package money_test

import (
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A contest is one amount, ready for both libraries.
type contest struct {
	ours       *money.Formatter
	amount     money.Amount
	peer       *currency.Formatter
	peerAmount currency.Amount
	text       string
}

// eachContest runs a benchmark for a prefix, a suffix and native digits.
func eachContest(b *testing.B, run func(*testing.B, contest)) {
	for _, name := range []string{"en-US USD", "de-DE EUR", "ar-EG EGP"} {
		locale, code, _ := strings.Cut(name, " ")
		c := contest{
			ours:       formatter(locale, "symbol"),
			amount:     money.New(-123456789, currencyOf(code)),
			peer:       currency.NewFormatter(currency.NewLocale(locale)),
			peerAmount: must(currency.NewAmount("-1234567.89", code)),
		}
		if c.text = c.ours.Format(c.amount); c.text != c.peer.Format(c.peerAmount) {
			b.Fatalf("%s: the libraries write %q and %q", name, c.text, c.peer.Format(c.peerAmount))
		}
		b.Run(locale, func(b *testing.B) { run(b, c) })
	}
}

func measure(b *testing.B, name string, op func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			op()
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	eachContest(b, func(b *testing.B, c contest) {
		measure(b, "money", func() { c.ours.Format(c.amount) })
		measure(b, "bojanz", func() { c.peer.Format(c.peerAmount) })
	})
}

func BenchmarkParse(b *testing.B) {
	eachContest(b, func(b *testing.B, c contest) {
		measure(b, "money", func() { must(c.ours.Parse(c.text, c.amount.Currency())) })
		measure(b, "bojanz", func() { must(c.peer.Parse(c.text, c.peerAmount.CurrencyCode())) })
	})
}

// BenchmarkFirstFormat shows what a formatter costs before it has learned its locale and currency.
func BenchmarkFirstFormat(b *testing.B) {
	euros := money.New(100, currencyOf("EUR"))
	for b.Loop() {
		must(money.NewFormatter("de-DE")).Format(euros)
	}
}
