package parsers_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// No panic: any file gives entries, and errors that point into it.
// Round trip: the entries survive being written again.
func FuzzLedger(f *testing.F) {
	f.Fuzz(func(t *testing.T, file []byte, order uint8) {
		options := peru
		options.DateOrder = parsers.DateOrder(order % 4)
		entries, errs := readAll(bytes.NewReader(file), options)
		lines := bytes.Count(file, []byte("\n")) + bytes.Count(file, []byte("\r")) + 1
		for _, err := range errs {
			var e *parsers.Error
			if !errors.As(err, &e) || e.Line < 1 || e.Line > lines || e.Column < 1 || !strings.HasSuffix(e.Error(), errors.Unwrap(e).Error()) {
				t.Fatalf("got %#v, want an Error on one of the %d lines", err, lines)
			}
		}
		// A writer takes one currency.
		entries = slices.DeleteFunc(entries, func(e parsers.Entry) bool { return e.Amount.Currency() != sol })
		text, err := writeAll(options, entries...)
		if errors.Is(err, parsers.ErrTooLong) {
			t.Skip("the writer's spelling took a row past the limit")
		}
		if again, errs := readAll(strings.NewReader(text), options); err != nil || errs != nil || !slices.Equal(again, entries) {
			t.Fatalf("%q was written as %q, %v, and came back as %q, %v", entries, text, err, again, errs)
		}
	})
}

// Invariant: a reader takes the options that a writer takes, and then what it wrote.
func FuzzLedgerOptions(f *testing.F) {
	f.Fuzz(func(t *testing.T, locale, code string, order int8, delimiter rune) {
		c, _ := money.ParseCurrency(code) // the zero Currency is an input too
		options := parsers.LedgerOptions{Locale: locale, Currency: c, DateOrder: parsers.DateOrder(order), Delimiter: delimiter}
		own := parsers.Entry{Date: today, Amount: money.New(-1234567, c)}
		text, err := writeAll(options, own, parsers.Entry{Date: today})
		got, errs := readAll(strings.NewReader(text), options)
		if text == "" {
			if len(errs) != 1 || errs[0].Error() != err.Error() {
				t.Fatalf("the writer said %v, and the reader %v", err, errs)
			}
		} else if !errors.Is(err, money.ErrMixedCurrencies) || errs != nil || !slices.Equal(got, []parsers.Entry{own}) {
			t.Fatalf("wrote %q, %v, and read %v, %v; want only %v", text, err, got, errs, own)
		}
	})
}
