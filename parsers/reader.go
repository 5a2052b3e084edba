package parsers

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A LedgerReader reads the entries of a CSV file one by one, in constant memory.
//
// It takes the file as spreadsheets save it: with commas, semicolons or tabs,
// a byte order mark, CRLF, blank rows, a title above the header, and the columns
// date, description and amount in any letter case and order, among others.
type LedgerReader struct {
	options LedgerOptions
	amounts *money.Formatter
	lines   *lineSource
	header  header
	rows    *csv.Reader
	err     error // what ended the reading
}

// NewLedgerReader reads r up to the ledger's header. If there is none, the error
// is an [*Error] whose cause is [ErrHeader].
func NewLedgerReader(r io.Reader, options LedgerOptions) (*LedgerReader, error) {
	amounts, err := options.formatter()
	if err != nil {
		return nil, err
	}
	lines := newLineSource(r)
	h, err := findHeader(lines)
	if err != nil {
		return nil, err
	}
	return &LedgerReader{options: options, amounts: amounts, lines: lines, header: h, rows: newCSVReader(lines, h.delimiter)}, nil
}

// Read returns the next entry, or [io.EOF] after the last.
//
// A bad row is an [*Error] with the position of the cell at fault, and the next
// call goes on to the next row. But after broken quotes, a row past [MaxRowLen]
// or an error from the underlying reader, nobody can tell where the next row
// starts, and Read keeps returning that error.
func (r *LedgerReader) Read() (Entry, error) {
	for r.err == nil {
		r.lines.startRow()
		row, err := r.rows.Read()
		if err != nil {
			r.err = r.locate(err)
		} else if filled(row) > 0 {
			return r.entry(row)
		}
	}
	return Entry{}, r.err
}

// All yields what [LedgerReader.Read] returns, until the ledger ends or an
// error has left nothing more to read. It does not yield [io.EOF].
func (r *LedgerReader) All() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for {
			entry, err := r.Read()
			if err == io.EOF || !yield(entry, err) || r.err != nil { //nolint:errorlint // a wrapped EOF is a failure, not the end
				return
			}
		}
	}
}

func (r *LedgerReader) entry(row []string) (Entry, error) {
	if r.header.overflows(row) {
		return Entry{}, r.cellError(row, r.header.named, ErrCells)
	}
	index := r.header.index
	var cells [len(columnNames)]string // a short row lacks only blank cells
	for column, i := range index {
		if i < len(row) {
			cells[column] = row[i]
		}
		if !utf8.ValidString(cells[column]) {
			return Entry{}, r.cellError(row, i, ErrEncoding)
		}
	}
	date, err := parseSpelledDate(cells[dateColumn], r.options.DateOrder)
	if err != nil {
		return Entry{}, r.cellError(row, index[dateColumn], err)
	}
	amount, err := r.amounts.Parse(cells[amountColumn], r.options.Currency)
	if err != nil {
		return Entry{}, r.cellError(row, index[amountColumn], err)
	}
	return Entry{date, unguard(cells[descriptionColumn]), amount}, nil
}

// cellError places an error at the start of a row's cell, or of its last if the row is shorter.
func (r *LedgerReader) cellError(row []string, i int, cause error) error {
	line, column := r.rows.FieldPos(min(i, len(row)-1))
	return &Error{Line: r.header.line + line, Column: column, Err: cause}
}

// locate turns an error of csv, which counts lines from the header, into an *Error.
func (r *LedgerReader) locate(err error) error {
	e, ok := errors.AsType[*csv.ParseError](err)
	if !ok {
		return err
	}
	column := e.Column
	if e.Line != e.StartLine {
		column = 1 // a quote left open is noticed far from where it can be mended
	}
	return &Error{Line: r.header.line + e.StartLine, Column: column, Err: fmt.Errorf("%w: %w", ErrSyntax, e.Err)}
}
