package parsers

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/gnaw-fuzz/gnaw/money"
)

// MaxRowLen is the most bytes in one row of a ledger, and in all that stands
// above its header. A ledger may have any number of rows. The limit is what
// keeps a quote that is never closed from drawing the whole file into memory.
const MaxRowLen = 64 << 10

// Causes for which a ledger is refused, beside those of its dates and of package money.
var (
	ErrHeader   = errors.New("want a header with one column each for date, description and amount")
	ErrCells    = errors.New("the row has more cells than the header; a cell that holds the delimiter needs quotes")
	ErrAmount   = errors.New("the row does not say what money moved")
	ErrEncoding = errors.New("the text is not UTF-8")
)

// An Entry is one row of a ledger.
type Entry struct {
	Date        Date
	Description string
	Amount      money.Amount
}

// LedgerOptions say what a ledger's own text cannot.
type LedgerOptions struct {
	// Locale is that of the amounts, such as "es-PE". It is required.
	Locale string
	// Currency is that of every amount for which the ledger names none. It is required.
	Currency money.Currency
	// DateOrder is how a reader takes 03/04/2026. If zero, such a date is an
	// error unless the ledger's other dates show the order.
	DateOrder DateOrder
	// Delimiter is what a writer puts between cells: ',', ';' or '\t'. If zero,
	// it is a comma. A reader finds the delimiter in the header.
	Delimiter rune
	// Columns are for a reader of a ledger whose header is not in English, or is missing.
	// A writer ignores them.
	Columns Columns
}

var (
	writtenNames = []string{"date", "description", "amount"}
	delimiters   = []byte{',', ';', '\t'}
)

// formatter checks the options and returns the formatter for their locale.
func (o LedgerOptions) formatter() (*money.Formatter, error) {
	switch {
	case o.Currency == money.Currency{}:
		return nil, errors.New("parsers: the ledger's options name no currency")
	case o.DateOrder < 0 || o.DateOrder > YearFirst:
		return nil, fmt.Errorf("parsers: unknown date order %d", o.DateOrder)
	case o.Delimiter != 0 && !bytes.ContainsRune(delimiters, o.Delimiter):
		return nil, fmt.Errorf("parsers: the delimiter %q is none of %q", o.Delimiter, delimiters)
	}
	if err := o.Columns.check(); err != nil {
		return nil, err
	}
	return money.NewFormatter(o.Locale)
}
