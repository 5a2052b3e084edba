package parsers

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A header says how a ledger's rows are laid out.
type header struct {
	line      int
	delimiter rune
	index     [len(columnNames)]int // of each column among a row's cells
	cells     int                   // in the header's row
	named     int                   // of those cells, up to the last that is not blank
}

// findHeader reads up to the first line that names all three columns.
// Whatever stands above it is a title.
func findHeader(lines *lineSource) (header, error) {
	for {
		line, err := lines.next()
		if errors.Is(err, io.EOF) || errors.Is(err, ErrTooLong) {
			return header{}, &Error{Line: 1, Column: 1, Err: fmt.Errorf("%w, within the first %d bytes", ErrHeader, MaxRowLen)}
		}
		if err != nil {
			return header{}, err
		}
		for _, delimiter := range delimiters {
			if names := headerNames(line, delimiter); names != nil {
				return newHeader(names, delimiter, lines.line)
			}
		}
	}
}

// headerNames returns a line's cells, trimmed and in lower case, if all three columns are among them.
func headerNames(line []byte, delimiter rune) []string {
	if bytes.Count(line, []byte{byte(delimiter)}) < len(columnNames)-1 {
		return nil
	}
	names, err := newCSVReader(bytes.NewReader(line), delimiter).Read()
	if err != nil {
		return nil
	}
	for i, name := range names {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
	for _, name := range columnNames {
		if !slices.Contains(names, name) {
			return nil
		}
	}
	return names
}

func newHeader(names []string, delimiter rune, line int) (header, error) {
	h := header{line: line, delimiter: delimiter, cells: len(names), named: filled(names)}
	for column, name := range columnNames {
		h.index[column] = slices.Index(names, name)
		if slices.Contains(names[h.index[column]+1:], name) {
			return header{}, &Error{Line: line, Column: 1, Err: fmt.Errorf("%w: %q comes twice", ErrHeader, name)}
		}
	}
	return h, nil
}

// overflows reports whether a row has spilled past the header, as it does when
// 1,234.50 lacks its quotes. Blank cells at its end prove that it has not only
// if the last column is one that is never blank.
func (h header) overflows(row []string) bool {
	last := h.named - 1
	neverBlank := last == h.index[dateColumn] || last == h.index[amountColumn]
	return filled(row) > h.named || len(row) > h.cells && !neverBlank
}

// filled counts a row's cells up to the last that is not blank.
func filled(row []string) int {
	n := len(row)
	for n > 0 && strings.TrimSpace(row[n-1]) == "" {
		n--
	}
	return n
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t' // with tabs it would swallow empty cells
	return reader
}
