package parsers

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Package csv cannot read what banks write. Strict, it stops at the quote in
// 27" monitor. With LazyQuotes, a quote that is never closed takes in the rows
// below it with no error. Nor does it say which cells were quoted.

// A row is one record of CSV. A quoted cell can make it several lines long.
type row struct {
	cells       []cell
	first, last *line
}

// A cell is one field of a row, without its quotes and the spaces around them.
type cell struct {
	text         string
	line, column int
	quoted       bool
	padded       bool // spaces stood before it
}

var errQuote = fmt.Errorf("%w: %w", ErrSyntax, csv.ErrQuote)

// readRow reads the row that starts on a line. With an error, it returns the cells before the fault.
func readRow(first *line, delimiter byte) (row, error) {
	r := row{first: first, last: first}
	if err := r.checkLast(); err != nil {
		return r, err
	}
	r.cells = make([]cell, 0, 1+strings.Count(first.text, string(delimiter)))
	isPadding := func(c rune) bool { return unicode.IsSpace(c) && c != rune(delimiter) }
	for rest, more := first.text, true; more; {
		start := strings.TrimLeftFunc(rest, isPadding)
		c := cell{line: r.last.number, column: len(r.last.text) - len(start) + 1, padded: start != rest}
		if rest, c.quoted = strings.CutPrefix(start, `"`); !c.quoted {
			// Spaces at the end alone are kept, since a LedgerWriter does not quote for them.
			if c.text, rest, more = strings.Cut(rest, string(delimiter)); c.padded {
				c.text = c.trimmed()
			}
		} else {
			var err error
			if c.text, rest, err = r.unquote(rest); err != nil {
				return r, err
			}
			rest, more = strings.CutPrefix(strings.TrimLeftFunc(rest, isPadding), string(delimiter))
			if !more && rest != "" {
				return r, c.fail(errQuote)
			}
		}
		r.cells = append(r.cells, c)
	}
	return r, nil
}

// unquote reads from after an opening quote to after the closing one, adding lines to the row as needed.
func (r *row) unquote(s string) (text, rest string, err error) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `"`)
		b.WriteString(before)
		switch {
		case found && strings.HasPrefix(after, `"`):
			b.WriteByte('"')
			s = after[1:]
		case found:
			return b.String(), after, nil
		case r.last.next().err == io.EOF: //nolint:errorlint // a wrapped EOF is a failure, not the end
			return "", "", r.first.fail(errQuote)
		default:
			r.last = r.last.next()
			if err := r.checkLast(); err != nil {
				return "", "", err
			}
			b.WriteByte('\n')
			s = r.last.text
		}
	}
}

// checkLast returns an error if the row's last line is missing or takes it past the limit.
func (r row) checkLast() error {
	length := int64(len(r.first.text)+len("\n")) + r.last.end - r.first.end
	if length > MaxRowLen || errors.Is(r.last.err, bufio.ErrTooLong) {
		return r.first.fail(tooLong(MaxRowLen))
	}
	return r.last.err
}

// alone returns the row on one line by itself, and whether its quotes are in order.
func (l *line) alone(delimiter byte) (row, bool) {
	r, err := readRow(l.detached(), delimiter)
	return r, err == nil
}

// at returns a cell. A short row lacks only blank ones, which are placed at its last.
func (r row) at(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	if len(r.cells) == 0 {
		return cell{line: r.first.number, column: 1}
	}
	last := r.cells[len(r.cells)-1]
	return cell{line: last.line, column: last.column}
}

// filled counts the cells up to the last that is not blank.
func (r row) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1].blank() {
		n--
	}
	return n
}

// texts returns the cells that are not blank, trimmed.
func (r row) texts() []string {
	var texts []string
	for _, c := range r.cells {
		if !c.blank() {
			texts = append(texts, c.trimmed())
		}
	}
	return texts
}

func (c cell) trimmed() string { return strings.TrimSpace(c.text) }

func (c cell) blank() bool { return c.trimmed() == "" }

func (c cell) hasDigit() bool { return strings.ContainsFunc(c.text, unicode.IsDigit) }

// fail places an error at the start of the cell.
func (c cell) fail(cause error) error { return &Error{Line: c.line, Column: c.column, Err: cause} }
