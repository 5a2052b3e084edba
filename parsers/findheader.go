package parsers

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// firstHeader finds a ledger's first header.
func firstHeader(start *line, columns Columns) (*header, error) {
	last, above := start, start // the last line, and the last that is not blank
	for l := range start.below() {
		var h *header
		if columns.needNoHeader() {
			h = numberedHeader(above, l, columns)
		} else {
			h = parseHeader(l, columns)
		}
		if h != nil {
			return h, nil
		}
		if last = l; strings.Trim(l.text, " "+string(delimiters)) != "" {
			above = l
		}
	}
	if err := last.next().err; err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrTooLong) {
		return nil, err
	}
	return nil, noHeader(start, columns)
}

// numberedHeader lays out a ledger whose columns are all numbered, if l is its first entry.
func numberedHeader(above, l *line, columns Columns) *header {
	for _, delimiter := range delimiters {
		r, whole := l.alone(delimiter)
		if !r.at(columns.Date.number - 1).looksLikeDate() {
			continue
		}
		h := newHeader(above, delimiter, nil, columns)
		if whole && !r.fills(h.amounts) {
			continue
		}
		// If the line above names the columns after all, they may give a currency.
		if names, _ := above.alone(delimiter); !names.at(h.date).blank() && names.fills(h.amounts) && !h.mayBeEntry(above) {
			return newHeader(above, delimiter, namesIn(names), columns)
		}
		return h
	}
	return nil
}

// noHeader returns the error for a ledger with no header. It lists the line that
// is most like one: the widest down to the first entry, or else that entry.
func noHeader(start *line, columns Columns) error {
	widest, at := []string(nil), 1
	for l := range start.below() {
		isEntry := l.looksLikeEntry()
		if isEntry && len(widest) >= len(writtenNames) {
			break
		}
		for _, delimiter := range delimiters {
			if r, _ := l.alone(delimiter); len(r.texts()) > len(widest) {
				widest, at = r.texts(), l.number
			}
		}
		if isEntry {
			break
		}
	}
	var cause error
	switch {
	case widest == nil:
		cause = fmt.Errorf("%w, within the first %d bytes", ErrHeader, MaxRowLen)
	case columns.needNoHeader():
		cause = fmt.Errorf("%w: no row has a date and an amount in the numbered columns; found %.40q", ErrHeader, widest)
	case len(columns.set()) > 0:
		cause = fmt.Errorf("%w, among them %v; found %.40q", ErrHeader, columns.set(), widest)
	default:
		cause = fmt.Errorf("%w; found %.40q; name or number the columns", ErrHeader, widest)
	}
	return &Error{Line: at, Column: 1, Err: cause}
}

// nextHeader returns the header that follows last with only a title between
// them. If there is none, it returns the number of the last line that it saw.
func (h *header) nextHeader(last *line, columns Columns) (next *header, searched int) {
	for l := range last.below() {
		searched = l.number
		found := h.headerOn(l, columns)
		if found != nil && found.err == nil {
			return found, searched
		}
		if h.mayBeEntry(l) {
			break
		}
		next = cmp.Or(found, next) // unless a better one follows
	}
	if next != nil {
		return next, next.line.number
	}
	return nil, searched
}

// headerOn returns the header on a line below h, or nil.
func (h *header) headerOn(l *line, columns Columns) *header {
	if h.names != nil && l.text == h.line.text {
		again := *h
		again.line = l
		return &again
	}
	// Numbers fit any line, and say nothing of a header with other names.
	if !columns.needNoHeader() {
		if next := parseHeader(l, columns); next != nil {
			return next
		}
	}
	return partialHeader(l, h.delimiter, columns)
}

// partialHeader returns a header with an error for a line that names a date
// column, but not all the others. Its rows are something else, such as daily
// balances, and must not be read by the header above.
func partialHeader(l *line, delimiter byte, columns Columns) *header {
	r, _ := l.alone(delimiter)
	h := &header{line: l, delimiter: delimiter, names: namesIn(r)}
	f := finder{names: h.names}
	namesDate := f.first(dateNames) != none || columns.Date.name != "" && f.given(columns.Date) != none
	if !namesDate || len(r.texts()) < 2 || slices.ContainsFunc(r.cells, cell.looksLikeDate) {
		return nil
	}
	h.err = fmt.Errorf("%w; the one on line %d has %s", ErrHeader, l.number, h.list())
	return h
}
