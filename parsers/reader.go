package parsers

import (
	"fmt"
	"io"
	"iter"
)

// A LedgerReader reads the entries of a CSV file one by one, in constant memory.
// Money out is negative.
//
// It takes the file as banks export it and spreadsheets save it: with commas,
// semicolons or tabs, a byte order mark, CRLF, blank rows, a title above the
// header, and further headers below. It knows the columns by their usual English
// names, or from [LedgerOptions.Columns].
//
// It reads about [MaxRowLen] bytes ahead of each header, to learn the order of
// the dates and how the direction of an amount is shown.
type LedgerReader struct {
	ledger   *ledger
	last     *line    // that has been read
	section  *section // of the rows; nil above the first header
	upcoming *header  // set while the title above it is read
	searched int      // the line down to which no title starts
	err      error    // what ended the reading
}

// NewLedgerReader reads r up to the ledger's header. If there is none, the error
// is an [*Error] whose cause is [ErrHeader].
func NewLedgerReader(r io.Reader, options LedgerOptions) (*LedgerReader, error) {
	formatter, err := options.formatter()
	if err != nil {
		return nil, err
	}
	start := startOf(r)
	for next := start.next(); next.err == nil && next.text == ""; next = start.next() {
		start = next // empty lines do not count against the limit
	}
	h, err := firstHeader(start, options.Columns)
	if err != nil {
		return nil, err
	}
	if h.err != nil {
		return nil, h.line.fail(h.err)
	}
	l := &ledger{columns: options.Columns, formatter: formatter, usual: options.Currency, dates: newDateReader(options.DateOrder)}
	return &LedgerReader{ledger: l, last: start, upcoming: h}, nil
}

// Read returns the next entry, or [io.EOF] after the last.
//
// A bad row is an [*Error] with the position of the cell at fault, and the next
// call goes on to the next row. But after broken quotes, a row past [MaxRowLen]
// or an error from the underlying reader, nobody can tell where the next row
// starts, and Read keeps returning that error.
func (r *LedgerReader) Read() (Entry, error) {
	for r.err == nil {
		if err := r.readTitle(); err != nil {
			return Entry{}, err
		}
		row, err := readRow(r.last.next(), r.section.delimiter)
		if err != nil {
			if !r.titleFollows() {
				r.err = err
			}
			continue
		}
		if row.filled() == 0 || r.section.statesBalance(row) {
			r.last = row.last
			continue
		}
		entry, err := r.section.entry(row)
		if err == nil || !r.titleFollows() {
			r.last = row.last
			return entry, err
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

// titleFollows reports whether the next lines are a header, or a title and a header.
func (r *LedgerReader) titleFollows() bool {
	if r.last.number < r.searched {
		return false
	}
	r.upcoming, r.searched = r.section.nextHeader(r.last, r.ledger.columns)
	return r.upcoming != nil
}

var errInTitle = fmt.Errorf("%w above this line, which looks like an entry", ErrHeader)

// readTitle reads down to the upcoming header, if there is one, and starts its
// section. It stops with an error at each line that would be a lost entry.
func (r *LedgerReader) readTitle() error {
	h := r.upcoming
	if h == nil {
		return nil
	}
	for r.last != h.line {
		r.last = r.last.next()
		if c, ok := titleCurrency(r.last); ok {
			r.ledger.usual = c
		}
		if r.last.looksLikeEntry() || h.names == nil && h.mayBeEntry(r.last) {
			return r.last.fail(errInTitle)
		}
	}
	r.section, r.upcoming = newSection(h, r.ledger), nil
	return nil
}
