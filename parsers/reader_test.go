package parsers_test

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

const header = "date,description,amount\n"

var (
	sol, _ = money.ParseCurrency("PEN")
	peru   = parsers.LedgerOptions{Locale: "es-PE", Currency: sol}
)

func entry(d parsers.Date, description string, minor int64) parsers.Entry {
	return parsers.Entry{Date: d, Description: description, Amount: money.New(minor, sol)}
}

// readAll returns a ledger's good entries, and all of its errors.
func readAll(r io.Reader, options parsers.LedgerOptions) (entries []parsers.Entry, errs []error) {
	reader, err := parsers.NewLedgerReader(r, options)
	if err != nil {
		return nil, []error{err}
	}
	for e, err := range reader.All() {
		if err != nil {
			errs = append(errs, err)
		} else {
			entries = append(entries, e)
		}
	}
	return entries, errs
}

func TestReadLedgersAsSpreadsheetsSaveThem(t *testing.T) {
	const clean = header + "2026-03-09,Court,\"1,112.50\"\n2026-03-13,,-5\n"
	want := []parsers.Entry{entry(today, "Court", 111250), entry(date(2026, time.March, 13), "", -500)}
	for name, text := range map[string]string{
		"clean":            clean,
		"no last newline":  strings.TrimSpace(clean),
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR alone":         strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"blank rows":       strings.ReplaceAll(clean, "\n", "\n\n,,\n  \n"),
		"many empty lines": clean + strings.Repeat("\r\n", 2*parsers.MaxRowLen),
		"title":            "Club \"El Sol\", March, 2026\n\"Date,\namount\",,\n\n" + clean,
		"date last":        "amount,description,date\n1112.50,Court,2026-03-09,\n-5,,2026-03-13,,\n",
		"semicolons":       "sep=;\ndate;description;amount\n2026-03-09;Court;1,112.50\n2026-03-13;;(5)\n",
		"tabs":             "date\tdescription\tamount\n2026-03-09\tCourt\tS/ 1,112.50\n2026-03-13\t\t-5.00\n",
		"order and case":   "AMOUNT , Date,\"Description\"\n1112.5, 2026-03-09, \"Court\"\n-5,2026-03-13\n",
		"padded":           header + " 2026-03-09 , Court , \"1,112.50\" \n 2026-03-13 , , -5 \n",
		"other columns":    ",date,description,amount,balance,\n0,2026-03-09,Court,1112.50,1,\n1,2026-03-13,,-5,,\n",
		"trailing commas":  header + "2026-03-09,Court,1112.50,\n2026-03-13,,-5,,\n",
	} {
		if got, errs := readAll(strings.NewReader(text), peru); !slices.Equal(got, want) || errs != nil {
			t.Errorf("%s: got %v, %v; want %v", name, got, errs, want)
		}
	}
}

func TestReadAmountsInTheCallersLocale(t *testing.T) {
	options := parsers.LedgerOptions{Locale: "de-DE", Currency: sol}
	got, errs := readAll(strings.NewReader("date;description;amount\n2026-03-09;Court;1.127,54"), options)
	if want := []parsers.Entry{entry(today, "Court", 112754)}; !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, errs, want)
	}
}

func TestReadErrors(t *testing.T) {
	long := strings.Repeat("x", parsers.MaxRowLen)
	tests := []struct {
		name, text string
		want       fault
	}{
		{"empty file", "", fault{1, 1, parsers.ErrHeader}},
		{"no amount column", "date,description,total\n", fault{1, 1, parsers.ErrHeader}},
		{"two amount columns", "\nAmount," + header, fault{2, 1, parsers.ErrHeader}},
		{"endless title", long + "\n" + header, fault{1, 1, parsers.ErrHeader}},
		{"bad date", "Title\n\n" + header + "\n2026-02-30,a,1", fault{5, 1, parsers.ErrNoSuchDate}},
		{"bad amount", header + "2026-03-09,\"a\nb\",1.234", fault{3, 4, money.ErrDecimals}},
		{"one cell", header + "Total", fault{2, 1, parsers.ErrSyntax}},
		{"short row", header + "2026-03-09,a", fault{2, 12, money.ErrNoDigits}},
		{"unquoted comma", header + "2026-03-09,a,1,234.50", fault{2, 16, parsers.ErrCells}},
		{"unquoted comma and a blank", "date,amount,description\n2026-03-09,1,234.50,", fault{2, 21, parsers.ErrCells}},
		{"Windows-1252", header + "2026-03-09,v\xf3ley,1", fault{2, 12, parsers.ErrEncoding}},
		{"text after a closing quote", header + "2026-03-09,\"5\" net,1", fault{2, 12, parsers.ErrSyntax}},
		{"open quote", header + "2026-03-09,\"a,1\n2026-03-09,b,1\n", fault{2, 1, parsers.ErrSyntax}},
		{"long line", header + "\n2026-03-09," + long + ",1", fault{3, 1, parsers.ErrTooLong}},
		{"long row of short lines", header + "2026-03-09,\"" + strings.Repeat("\n", parsers.MaxRowLen), fault{2, 1, parsers.ErrTooLong}},
	}
	for _, tt := range tests {
		if got, errs := readAll(strings.NewReader(tt.text), peru); got != nil || len(errs) != 1 || !tt.want.matches(errs[0]) {
			t.Errorf("%s: got %v, %v; want only %v", tt.name, got, errs, tt.want)
		}
	}
}

func TestReadErrorsSayWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "line 1, column 1: want a header with one column each for date, description and amount, within the first 65536 bytes",
		header + "2026-03-09,a,1,234.50": "line 2, column 16: the row has more cells than the header; a cell that holds the delimiter needs quotes",
		header + "2026-03-09,\xf3,1":     "line 2, column 12: the text is not UTF-8",
	} {
		if _, errs := readAll(strings.NewReader(text), peru); len(errs) != 1 || errs[0].Error() != want {
			t.Errorf("%q: got %v, want %s", text, errs, want)
		}
	}
}

func TestReadGoesOnAfterABadRow(t *testing.T) {
	got, errs := readAll(strings.NewReader(header+"someday,a,1\n2026-03-09,b,2\n,Total,3\n"), peru)
	if want := []parsers.Entry{entry(today, "b", 200)}; !slices.Equal(got, want) || len(errs) != 2 {
		t.Errorf("got %v, %v; want %v and two errors", got, errs, want)
	}
}

func TestReadNeverTakesHalfARow(t *testing.T) {
	broken := errors.New("the disk is gone")
	for _, text := range []string{"date,desc", header + "2026-03-09,a,11"} {
		got, errs := readAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), peru)
		if got != nil || len(errs) != 1 || !errors.Is(errs[0], broken) {
			t.Errorf("%q: got %v, %v; want only the reader's error", text, got, errs)
		}
	}
}

func TestReadStopsEarlyInAnEndlessRow(t *testing.T) {
	r := strings.NewReader(header + "\"" + strings.Repeat("x\n", 10*parsers.MaxRowLen))
	_, errs := readAll(r, peru)
	if read := int(r.Size()) - r.Len(); read > 2*parsers.MaxRowLen || !errors.Is(errors.Join(errs...), parsers.ErrTooLong) {
		t.Errorf("read %d bytes and got %v; want ErrTooLong soon after %d", read, errs, parsers.MaxRowLen)
	}
}

func TestReadKeepsNoRowsInMemory(t *testing.T) {
	const rows = 50_000
	r := strings.NewReader(header + strings.Repeat("2026-03-09,Court,1.00\n", rows))
	before := liveHeap()
	reader := drain(t, r, rows)
	if grown := liveHeap() - before; grown > 4*parsers.MaxRowLen {
		t.Errorf("the heap grew by %.0f bytes", grown)
	}
	runtime.KeepAlive(reader)
}

func TestLedgerOptionsAreChecked(t *testing.T) {
	for mention, options := range map[string]parsers.LedgerOptions{
		"locale":     {Currency: sol},
		"currency":   {Locale: "es-PE"},
		"date order": {Locale: "es-PE", Currency: sol, DateOrder: parsers.YearFirst + 1},
		"order -1":   {Locale: "es-PE", Currency: sol, DateOrder: -1},
		"column 0":   {Locale: "es-PE", Currency: sol, Columns: parsers.Columns{Date: parsers.Numbered(0)}},
		"twice":      {Locale: "es-PE", Currency: sol, Columns: parsers.Columns{Date: parsers.Numbered(1), Amount: parsers.Numbered(1)}},
		"Debit":      {Locale: "es-PE", Currency: sol, Columns: parsers.Columns{Debit: parsers.Numbered(1), Amount: parsers.Numbered(2)}},
		"goes with":  {Locale: "es-PE", Currency: sol, Columns: parsers.Columns{Debit: parsers.Numbered(1), Direction: parsers.Numbered(2)}},
		"words":      {Locale: "es-PE", Currency: sol, Columns: parsers.Columns{DebitWord: "cargo"}},
		"delimiter":  {Locale: "es-PE", Currency: sol, Delimiter: '|'},
	} {
		_, readErr := parsers.NewLedgerReader(strings.NewReader(header), options)
		_, writeErr := parsers.NewLedgerWriter(io.Discard, options)
		for _, err := range []error{readErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), mention) {
				t.Errorf("%+v: got %v, want an error about the %s", options, err, mention)
			}
		}
	}
}
