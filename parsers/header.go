package parsers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// none is the index of a column that a ledger lacks.
const none = -1

// A header says how the rows below it are laid out.
type header struct {
	line      *line // after which its rows start
	delimiter byte
	names     []name // nil if the ledger has no header
	unit      string // the first currency in the name of an amount or the balance
	err       error  // why its rows cannot be read

	date, description int
	amounts           []amountColumn // of which a row fills one
	spareAmounts      []amountColumn // that repeat it, and are read if it fills none

	direction, currency, balance, status, fee int // or none
}

// An amountColumn is a column that may hold a row's amount.
type amountColumn struct {
	index int
	holds direction // what a positive number in it is; zero if the row has to say
}

// parseHeader reads a line as a header, or returns nil if it lacks a column that is needed.
func parseHeader(l *line, columns Columns) *header {
	for _, delimiter := range delimiters {
		if strings.Count(l.text, string(delimiter)) < len(writtenNames)-1 {
			continue
		}
		if r, ok := l.alone(delimiter); ok {
			if h := newHeader(l, delimiter, namesIn(r), columns); h != nil {
				return h
			}
		}
	}
	return nil
}

func namesIn(r row) []name {
	names := make([]name, len(r.cells))
	for i, c := range r.cells {
		names[i] = newName(c.text)
	}
	return names
}

func newHeader(l *line, delimiter byte, names []name, columns Columns) *header {
	h := &header{line: l, delimiter: delimiter, names: names}
	f := finder{names: names, taken: map[int]bool{}}
	for _, column := range columns.set() {
		i := f.given(column)
		if i == none {
			return nil
		}
		f.taken[i] = true
	}
	h.date = f.one(columns.Date, dateNames)
	h.description = f.one(columns.Description, descriptionNames)
	h.amounts, h.spareAmounts = f.amounts(columns)
	if h.date == none || h.description == none || h.amounts == nil {
		return nil
	}
	allAmounts := slices.Concat(h.amounts, h.spareAmounts)
	h.currency = f.currency(columns.Currency, allAmounts)
	h.balance, h.status, h.fee = f.first(balanceNames), f.first(statusNames), none
	if h.balance != none {
		f.taken[h.balance+1] = true // a "Dr/Cr" there may be that of the balance
	}
	h.direction = f.one(columns.Direction, directionNames)
	for _, a := range allAmounts {
		h.unit = cmp.Or(h.unit, h.name(a.index).unit)
	}
	h.unit = cmp.Or(h.unit, h.name(h.balance).unit)
	if f.hasAll(feeApart) && !columns.hasAmount() {
		h.fee = f.first([]string{"fee"})
	}
	if f.twice != "" {
		h.err = fmt.Errorf("%w: %q comes twice in %s; number the column to read", ErrHeader, f.twice, h.list())
	}
	return h
}

// name returns the name of a column, which is blank if the header has none for it.
func (h *header) name(i int) name {
	if i < 0 || i >= len(h.names) {
		return name{}
	}
	return h.names[i]
}

// list returns the header's names for a message.
func (h *header) list() string {
	var texts []string
	for _, n := range h.names {
		if n.text != "" {
			texts = append(texts, n.text)
		}
	}
	return fmt.Sprintf("%.40q", texts)
}
