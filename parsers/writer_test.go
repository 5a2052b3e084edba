package parsers_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// writeAll returns the ledger of the entries that could be written, and why the others could not.
func writeAll(options parsers.LedgerOptions, entries ...parsers.Entry) (string, error) {
	var text strings.Builder
	w, err := parsers.NewLedgerWriter(&text, options)
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		err = errors.Join(err, w.Write(e))
	}
	err = errors.Join(err, w.Flush())
	return text.String(), err
}

func TestWriteDescriptions(t *testing.T) {
	for description, cell := range map[string]string{
		"Court":      "Court",
		"a=1":        "a=1",
		"'tis":       "'tis",
		"=1+1":       "'=1+1",
		"+51 1":      "'+51 1",
		"-10%":       "'-10%",
		"@SUM(A1)":   "'@SUM(A1)",
		"＝1":         "'＝1",
		"  =1":       "'  =1",
		"\tx":        "'\tx",
		"\rx":        "\"'\rx\"",
		"a;=1":       "a;'=1",
		"a\t'@b":     "a\t''@b",
		"a\n\"=1":    "\"a\n'\"\"=1\"",
		"a, -1":      `"a, -1"`,
		"'=1":        "''=1",
		" a, \"b\" ": `" a, ""b"" "`,
		"a\r\nb\n":   "\"a\r\r\nb\n\"",
	} {
		e := entry(today, description, 11250)
		text, err := writeAll(peru, e)
		if want := "\ufeff" + header + "2026-03-09," + cell + ",S/\u00a0112.50\n"; text != want {
			t.Errorf("%q was written as %q, %v; want %q", description, text, err, want)
		}
		if got, errs := readAll(strings.NewReader(text), peru); !slices.Equal(got, []parsers.Entry{e}) {
			t.Errorf("%q reads back as %q, %v", description, got, errs)
		}
	}
}

func TestWriteRefusesWhatCouldNotBeRead(t *testing.T) {
	for cause, e := range map[error]parsers.Entry{
		parsers.ErrNoSuchDate:    entry(date(2026, time.February, 30), "", 1),
		parsers.ErrEncoding:      entry(today, "\xff", 1),
		parsers.ErrTooLong:       entry(today, strings.Repeat(`"`, parsers.MaxRowLen/2), 1),
		money.ErrMixedCurrencies: {Date: today},
	} {
		if text, err := writeAll(peru, e); !errors.Is(err, cause) || text != "\ufeff"+header {
			t.Errorf("got %.80q, %v; want only the header, and %q", text, err, cause)
		}
	}
}

func TestWriteGoesOnAfterARefusal(t *testing.T) {
	options := peru
	options.Delimiter = ';'
	text, _ := writeAll(options,
		entry(today, strings.Repeat("x", parsers.MaxRowLen), 1), entry(date(10_000, time.January, 1), "", 1), entry(today, "Court", 100))
	if want := "\ufeffdate;description;amount\n2026-03-09;Court;S/\u00a01.00\n"; text != want {
		t.Errorf("got %.80q, want %q", text, want)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	ledger, err := parsers.NewLedgerWriter(w, peru)
	if err != nil {
		t.Fatal(err)
	}
	// So long a row does not stay in the buffer.
	for _, err := range []error{ledger.Write(entry(today, strings.Repeat("x", parsers.MaxRowLen/2), 1)), ledger.Flush()} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v, want the pipe's error", err)
		}
	}
}
