package parsers_test

import (
	"cmp"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// A sheet is a table and the way that a spreadsheet saves it.
type sheet struct {
	rows      [][]string // the header first
	above     string
	columns   []int
	delimiter rune
	newline   string
	blankRows bool
}

func (s sheet) save() string {
	var file strings.Builder
	file.WriteString(s.above)
	w := csv.NewWriter(&file)
	w.Comma = cmp.Or(s.delimiter, ',')
	var saved [][]string
	for _, row := range s.rows {
		var cells []string
		for _, column := range s.columns {
			cells = append(cells, row[column])
		}
		if saved = append(saved, cells); s.blankRows {
			saved = append(saved, nil, make([]string, len(cells)))
		}
	}
	_ = w.WriteAll(saved) // to memory
	return strings.ReplaceAll(file.String(), "\n", cmp.Or(s.newline, "\n"))
}

// Metamorphic: how a table is saved does not change its entries.
func FuzzLedgerAsSaved(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		rows := [][]string{{"Date", "DESCRIPTION", "amount", "Notes"}}
		for _, text := range fuzz.Slice(fuzz.StringOf("a \t\",;ñ", 0, 8), 0, 4).Draw(t, "descriptions") {
			rows = append(rows, []string{"Mar 9, 2026", text, "-1,112.50", text})
		}
		read := func(s sheet) []parsers.Entry {
			entries, err := readBack(s.save(), peru)
			if err != nil || len(entries) != len(rows)-1 {
				t.Fatalf("%q gave %d entries of %d: %v", s.save(), len(entries), len(rows)-1, err)
			}
			return entries
		}
		fuzz.Metamorphic(t, sheet{rows: rows, columns: []int{0, 1, 2}}, read, func(s sheet) sheet {
			s.above = fuzz.OneOf("", "\ufeff", "\ufeffMarch;;\n\n", "Date, \"amount\" and 5\" nets\n").Draw(t, "above")
			s.delimiter = anyDelimiter.Draw(t, "delimiter")
			s.newline = fuzz.OneOf("\n", "\r\n", "\r").Draw(t, "newline")
			s.blankRows = fuzz.Bool().Draw(t, "blank rows")
			s.columns = fuzz.Permutation([]int{0, 1, 2, 3}).Draw(t, "columns")
			return s
		}, nil)
	})
}
