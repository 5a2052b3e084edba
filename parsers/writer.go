package parsers

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A LedgerWriter writes entries that a [LedgerReader] with the same options,
// and no Columns, reads back equal.
//
// The file starts with a byte order mark, without which Excel misreads currency
// symbols, and a header. Dates are YYYY-MM-DD. A description that starts like a
// formula gets an apostrophe before it, which the reader takes off again.
//
// A formula starts with =, +, - or @, even after spaces, or with a tab or a line break. One that follows a line break
// or another delimiter gets an apostrophe too, since a spreadsheet that expects that delimiter would start a cell
// there.
type LedgerWriter struct {
	currency money.Currency
	amounts  *money.Formatter
	out      *bufio.Writer
	encoder  *csv.Writer  // writes to row
	row      bytes.Buffer // holds a row until it is known to be short enough
}

// NewLedgerWriter starts a ledger. It is complete only after [LedgerWriter.Flush].
func NewLedgerWriter(w io.Writer, options LedgerOptions) (*LedgerWriter, error) {
	amounts, err := options.formatter()
	if err != nil {
		return nil, err
	}
	lw := &LedgerWriter{currency: options.Currency, amounts: amounts, out: bufio.NewWriter(w)}
	lw.encoder = csv.NewWriter(&lw.row)
	lw.encoder.Comma = cmp.Or(options.Delimiter, ',')
	// A bufio.Writer keeps its first error for Write and Flush to return.
	_, _ = lw.out.WriteString("\ufeff" + strings.Join(writtenNames, string(lw.encoder.Comma)) + "\n")
	return lw, nil
}

// Write adds an entry. One that could not be read back is refused whole, with
// [ErrNoSuchDate], [ErrEncoding], [ErrTooLong] or [money.ErrMixedCurrencies].
func (w *LedgerWriter) Write(e Entry) error {
	switch {
	case !e.Date.exists():
		return fmt.Errorf("parsers: %w: %v", ErrNoSuchDate, e.Date)
	case e.Amount.Currency() != w.currency:
		return fmt.Errorf("parsers: %w: %v in a ledger of %v", money.ErrMixedCurrencies, e.Amount, w.currency)
	case !utf8.ValidString(e.Description):
		return fmt.Errorf("parsers: the description of %v: %w", e.Date, ErrEncoding)
	}
	// Reading drops one "\r" before each "\n", even between quotes.
	description := strings.ReplaceAll(guard(e.Description, byte(w.encoder.Comma)), "\r\n", "\r\r\n")
	w.row.Reset()
	// This cannot fail: the delimiter was checked, and the row goes to memory.
	_ = w.encoder.WriteAll([][]string{{e.Date.String(), description, w.amounts.Format(e.Amount)}})
	if w.row.Len() > MaxRowLen {
		return fmt.Errorf("parsers: the row of %v: %w", e.Date, tooLong(MaxRowLen))
	}
	_, err := w.row.WriteTo(w.out)
	return err
}

// Flush writes what is buffered to the underlying writer.
func (w *LedgerWriter) Flush() error { return w.out.Flush() }
