package parsers_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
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

// Round trip: entries come back from sections that each show the direction in their own way.
func FuzzStatement(f *testing.F) {
	// Each way is the header's cells for an amount, and a row's for money out and in.
	ways := [][3]string{
		{"Amount", "-%s", "%s"},
		{"Amount (PEN)", "%s-", "%s00"},
		{"Amount", "%s DR", "%s CR"},
		{"Paid out;Paid in", "%s;", ";%s"},
		{"Deposits;Withdrawals", "0.00;-%s", "%s;0.00"},
		{"Dr/Cr;Amount", "D;%s", "C;%s"},
		{"Amount;Type", "%s;debit", "%s;credit"},
		{"Amount;Type", "(%s);debit", "%s;credit"},
	}
	fuzz.Check(f, func(t *fuzz.T) {
		var file strings.Builder
		var want []parsers.Entry
		for range fuzz.Int(1, 3).Draw(t, "sections") {
			way := fuzz.OneOf(ways...).Draw(t, "way")
			file.WriteString(fuzz.OneOf("", "\nPending\n", "Account:;1234\n").Draw(t, "title") + "Posted Date;" + way[0] + ";Payee\n")
			for range fuzz.Int(0, 3).Draw(t, "rows") {
				minor, cells := fuzz.Int[int64](1, 1e9).Draw(t, "minor"), way[2]
				number := fmt.Sprintf("%d.%02d", minor/100, minor%100)
				if fuzz.Bool().Draw(t, "out") {
					minor, cells = -minor, way[1]
				}
				fmt.Fprintf(&file, "9 Mar 2026;"+cells+";Court\n", number)
				want = append(want, entry(today, "Court", minor))
			}
		}
		got, err := readBack(file.String(), peru)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q gave %v, %v; want %v", file.String(), got, err, want)
		}
	})
}
