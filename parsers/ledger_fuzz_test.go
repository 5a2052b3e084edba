package parsers_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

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
			if !errors.As(err, &e) || e.Line < 1 || e.Line > lines || e.Column < 1 || !strings.HasSuffix(e.Error(), e.Err.Error()) {
				t.Fatalf("got %#v, want an Error on one of the %d lines", err, lines)
			}
		}
		text, err := writeAll(options, entries...)
		if errors.Is(err, parsers.ErrTooLong) {
			t.Skip("the writer's spelling took a row past the limit")
		}
		if again, errs := readAll(strings.NewReader(text), options); err != nil || errs != nil || !slices.Equal(again, entries) {
			t.Fatalf("%q was written as %q, %v, and came back as %q, %v", entries, text, err, again, errs)
		}
	})
}
