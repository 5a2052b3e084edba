package parsers

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A section is a header and the rows below it, up to the next header.
type section struct {
	*header
	*ledger

	width      int // the cells in the header
	named      int // of those, up to the last that is not blank
	usualWidth int // the cells in most rows: some banks end each with one delimiter more
	signs      signs
}

// A ledger is what the sections of one file share.
type ledger struct {
	columns   Columns
	formatter *money.Formatter
	usual     money.Currency // of an amount for which the file names none
	dates     dateReader
}

// newSection looks at the first rows below a header, for what no row shows by itself.
func newSection(h *header, l *ledger) *section {
	s := &section{header: h, ledger: l}
	start := h.line
	h.line = start.detached() // or it would keep every line below it in memory
	if h.err != nil {
		return s
	}
	rows := s.rowsBelow(start)
	s.usualWidth = usualWidth(rows)
	s.width, s.named = len(h.names), len(h.names)
	for s.named > 0 && h.names[s.named-1].text == "" {
		s.named--
	}
	if h.names == nil {
		s.width, s.named = s.usualWidth, s.usualWidth
	}
	for _, c := range l.columns.set() { // a header may leave a numbered column blank
		s.named = max(s.named, c.number)
	}
	dates := make([]string, len(rows))
	for i, r := range rows {
		dates[i] = r.at(h.date).text
	}
	l.dates.learn(dates)
	s.learnSigns(rows)
	return s
}

// rowsBelow returns the section's rows that have a date, within MaxRowLen bytes of its start.
func (s *section) rowsBelow(start *line) []row {
	var rows []row
	last := start
	for l := range start.below() {
		if l.number <= last.number {
			continue // inside the last row
		}
		r, err := readRow(l, s.delimiter)
		last = r.last
		switch {
		case err == nil && r.at(s.date).looksLikeDate():
			rows = append(rows, r)
		case err != nil || s.headerOn(l, s.columns) != nil:
			return rows
		}
	}
	return rows
}

// usualWidth returns the most common number of cells, and of two the smaller.
func usualWidth(rows []row) int {
	usual, count := 0, map[int]int{}
	for i, r := range rows {
		if i > 0 && !r.last.ended {
			break // it may be cut off
		}
		n := len(r.cells)
		if count[n]++; count[n] > count[usual] || count[n] == count[usual] && n < usual {
			usual = n
		}
	}
	return usual
}

// hasPair reports whether money out and money in have a column each.
func (h *header) hasPair() bool { return h.amounts[0].holds != h.amounts[len(h.amounts)-1].holds }

var balanceRow = regexp.MustCompile(`(?i)^\s*((opening|beginning|starting|previous|closing|ending) balance|(balance )?(brought|carried) forward|balance forward)\b`)

// statesBalance reports whether a row has no amount because it only states the balance.
func (s *section) statesBalance(r row) bool {
	return s.err == nil && !r.fills(s.amounts) && !r.fills(s.spareAmounts) && r.filled() <= s.named &&
		balanceRow.MatchString(r.at(s.description).text)
}

// entry reads a row. Every error is an *Error.
func (s *section) entry(r row) (Entry, error) {
	if s.err != nil {
		return Entry{}, r.first.fail(s.err)
	}
	e, err := s.readCells(r)
	if r.last.ended || len(r.cells) >= s.named {
		return e, err
	}
	cause := fmt.Errorf("the file ends inside a row, after %d of %d cells: %w", len(r.cells), s.named, io.ErrUnexpectedEOF)
	var fault *Error
	if errors.As(err, &fault) {
		fault.Err = fmt.Errorf("%w; %w", fault.Err, cause)
		return Entry{}, fault
	}
	return Entry{}, r.at(len(r.cells)).fail(cause)
}

// notBooked has the states of a row for which no money moved.
var notBooked = []string{"declined", "denied", "failed", "rejected", "reverted", "void", "voided", "canceled", "cancelled"}

func (s *section) readCells(r row) (Entry, error) {
	f, amountErr := s.figure(r)
	if err := s.checkSpill(r, cmp.Or(f.amount.Currency(), s.usual)); err != nil {
		return Entry{}, err
	}
	for _, i := range [...]int{s.date, s.description, f.index} {
		if c := r.at(i); !utf8.ValidString(c.text) {
			return Entry{}, c.fail(ErrEncoding)
		}
	}
	date, err := s.dates.read(r.at(s.date).text)
	if err != nil {
		return Entry{}, r.at(s.date).fail(err)
	}
	if amountErr != nil {
		return Entry{}, amountErr
	}
	if s.status != none && slices.Contains(notBooked, strings.ToLower(r.at(s.status).trimmed())) {
		return Entry{}, r.at(s.status).fail(fmt.Errorf("%w: its status is %q", ErrAmount, r.at(s.status).text))
	}
	amount, err := s.settle(f, r)
	if err == nil && s.fee != none && !r.at(s.fee).blank() {
		amount, err = s.lessFee(amount, r.at(s.fee))
	}
	if err != nil {
		return Entry{}, err
	}
	return Entry{date, unguard(r.at(s.description).text, s.delimiter), amount}, nil
}

func (s *section) lessFee(amount money.Amount, c cell) (money.Amount, error) {
	fee, _, err := parseAmount(s.formatter, c.text, amount.Currency())
	if err == nil {
		amount, err = amount.Sub(fee)
	}
	if err != nil {
		return money.Amount{}, c.fail(err)
	}
	return amount, nil
}
