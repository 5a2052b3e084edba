package parsers_test

import (
	"encoding/csv"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	gofuzzheaders "github.com/AdaLogics/go-fuzz-headers"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/headers"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

var anyDelimiter = fuzz.OneOf(',', ';', '\t')

// readBack reads a ledger that should have no bad row.
func readBack(text string, options parsers.LedgerOptions) ([]parsers.Entry, error) {
	entries, errs := readAll(strings.NewReader(text), options)
	return entries, errors.Join(errs...)
}

// Round trip, on entries from go-fuzz-headers: exactly those that the writer
// should take come back, in any locale, and one that it refuses leaves no trace.
func FuzzWriteLedger(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		options := peru
		options.Locale = fuzz.OneOf("es-PE", "de-DE", "fr-FR", "de-CH", "ar-EG", "he").Draw(t, "locale")
		options.Delimiter = anyDelimiter.Draw(t, "delimiter")
		entries := consumeEntries(headers.Consumer(1024).Draw(t, "entries"))

		var valid []parsers.Entry
		for _, e := range entries {
			if _, err := parsers.ParseDate(e.Date.String()); err == nil && utf8.ValidString(e.Description) {
				valid = append(valid, e)
			}
		}
		text, err := writeAll(options, entries...)
		if (err == nil) != (len(valid) == len(entries)) {
			t.Fatalf("%d of %d entries are valid, and writing gave %v", len(valid), len(entries), err)
		}
		got, err := readBack(text, options)
		fuzz.Equal(t, err, nil)
		fuzz.Equal(t, got, valid)
	})
}

// consumeEntries builds entries until the bytes run out. It avoids GenerateStruct,
// which keeps integers under 256, and GetString, which fails on nearly all bytes.
func consumeEntries(c *gofuzzheaders.ConsumeFuzzer) (entries []parsers.Entry) {
	for {
		b, dateErr := c.GetNBytes(4)
		minor, minorErr := c.GetUint64()
		if dateErr != nil || minorErr != nil {
			return entries
		}
		description, _ := c.GetNBytes(int(b[3] % 32)) // empty at the end of the bytes
		d := date(1900+int(b[0]), time.Month(b[1]%12+1), int(b[2]%31+1))
		entries = append(entries, entry(d, string(description), int64(minor)))
	}
}

// Invariant: no description reaches a spreadsheet as a formula. Round trip: none is changed.
func FuzzDescription(f *testing.F) {
	formula := regexp.MustCompile(`^([\t\r\n]|\s*[-=+@＝])`)
	elsewhere := regexp.MustCompile(`[;\t\r\n][ "]*[-=+@＝]`)
	fuzz.Check(f, func(t *fuzz.T) {
		description := fuzz.StringOf("a=+-@＝' \t\r\n\",;", 0, 8).Draw(t, "description")
		t.Cover(10, "formula", formula.MatchString(description))
		entries := []parsers.Entry{entry(today, description, 1)}
		write := func(entries []parsers.Entry) (string, error) { return writeAll(peru, entries...) }
		fuzz.RoundTrip(t, entries, write, func(text string) ([]parsers.Entry, error) { return readBack(text, peru) })

		text, _ := write(entries)
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || len(rows) != 2 || formula.MatchString(rows[1][1]) {
			t.Fatalf("a spreadsheet would see %q, %v", rows, err)
		}
		if elsewhere.MatchString(text) {
			t.Fatalf("a spreadsheet that expects another delimiter would find a formula in %q", text)
		}
	})
}

// Invariant: the writer and the reader put the limit of a row at the same byte.
// It draws a length, since a fuzzer would hardly grow an input to just that size.
func FuzzRowLimit(f *testing.F) {
	const before, after = `2026-03-09,",`, "\",S/\u00a00.01\n"
	fuzz.Check(f, func(t *fuzz.T) {
		excess := fuzz.Int(-3, 3).Draw(t, "excess")
		filler := strings.Repeat(fuzz.OneOf("x", "x\n", "\n").Draw(t, "filler"), parsers.MaxRowLen)
		filler = filler[:parsers.MaxRowLen+excess-len(before+after)]
		_, writeErr := writeAll(peru, entry(today, ","+filler, 1))
		_, readErr := readBack(header+before+filler+after, peru)
		for _, err := range []error{writeErr, readErr} {
			if errors.Is(err, parsers.ErrTooLong) != (excess > 0) || excess <= 0 && err != nil {
				t.Fatalf("writing gave %v, and reading %v", writeErr, readErr)
			}
		}
	})
}
