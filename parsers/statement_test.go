package parsers_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

var (
	dollar, _ = money.ParseCurrency("USD")
	american  = parsers.LedgerOptions{Locale: "en-US", Currency: dollar}
)

// A statement is a file, and what each call of Read gives: the text of an entry,
// or an error with that cause.
type statement struct {
	name, text string
	want       []result
}

type result struct {
	entry string
	cause error
}

func good(entry string) result { return result{entry: entry} }
func bad(cause error) result   { return result{cause: cause} }

// on9th is an entry of 9 March 2026 that is described as x.
func on9th(amount string) result { return good("2026-03-09 x " + amount) }

func results(text string, options parsers.LedgerOptions) (got []result) {
	reader, err := parsers.NewLedgerReader(strings.NewReader(text), options)
	if err != nil {
		return []result{bad(err)}
	}
	for e, err := range reader.All() {
		if err != nil {
			got = append(got, bad(err))
		} else {
			got = append(got, good(fmt.Sprint(e.Date, " ", e.Description, " ", e.Amount)))
		}
	}
	return got
}

func (r result) String() string {
	if r.cause != nil {
		return "<" + r.cause.Error() + ">"
	}
	return "<" + r.entry + ">"
}

// checkStatements reads each statement as it is, and as Windows saves it.
func checkStatements(t *testing.T, options parsers.LedgerOptions, statements []statement) {
	t.Helper()
	for _, s := range statements {
		for _, text := range []string{s.text, "\ufeff" + strings.ReplaceAll(s.text, "\n", "\r\n\r\n")} {
			got := results(text, options)
			if !slices.EqualFunc(got, s.want, func(g, w result) bool { return g.entry == w.entry && errors.Is(g.cause, w.cause) }) {
				t.Errorf("%s: %q\n got %v\nwant %v", s.name, text, got, s.want)
				break
			}
		}
	}
}

// Each file has the columns of one bank's export, and the same two entries.
func TestReadBanksExports(t *testing.T) {
	named := map[string]string{"monzo.csv": "GBP", "rbc.csv": "CAD", "revolut.csv": "EUR", "starling.csv": "GBP"}
	paths, _ := filepath.Glob("testdata/banks/*.csv")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		code := cmp.Or(named[filepath.Base(path)], "USD")
		want := []result{good("2026-03-09 Roof repair -1250.40 " + code), good("2026-03-17 Money back 80.00 " + code)}
		checkStatements(t, american, []statement{{path, string(text), want}})
	}
}

func TestReadChoosesAmongColumns(t *testing.T) {
	checkStatements(t, american, []statement{
		{"the day of the purchase", "Post Date,Memo,Transaction Date,Payee,Amount\n2026-03-11,y,2026-03-09,x,1\n", []result{on9th("1.00 USD")}},
		{"other spellings", "txn_date,TransactionDescription,AMT.\n2026-03-09,x,1\n", []result{on9th("1.00 USD")}},
		{"a conversion", "Date,Memo,Amount (EUR),Amount\n2026-03-09,x,2,1\n", []result{on9th("1.00 USD")}},
		{"one name twice", "Date,Payee,Payee,Amount\n", []result{bad(parsers.ErrHeader)}},
		{"half of a pair", "Date,Memo,Debit,Other\n2026-03-09,x,0,5\n", []result{bad(parsers.ErrHeader)}},
		{"an amount beside a pair", "Date,Memo,Amount,Debit,Credit\n2026-03-09,x,5,5,\n2026-03-09,x,6,,\n2026-03-09,x,7,,8\n",
			[]result{on9th("-5.00 USD"), on9th("6.00 USD"), bad(parsers.ErrAmount)}},
	})
}

func TestReadCurrencies(t *testing.T) {
	checkStatements(t, american, []statement{
		{"a column", "Date,Memo,Amount,Ccy\n2026-03-09,x,-900,jpy\n2026-03-09,x,1.5,KWD\n2026-03-09,x,2,\n2026-03-09,x,3,BTC\n",
			[]result{on9th("-900 JPY"), on9th("1.500 KWD"), on9th("2.00 USD"), bad(money.ErrUnknownCurrency)}},
		{"in words", "Date,Memo,Amount in CHF\n2026-03-09,x,1\n", []result{on9th("1.00 CHF")}},
		{"a pair", "Date,Memo,Amount Out (€),Amount In (€)\n2026-03-09,x,0,1\n", []result{on9th("1.00 EUR")}},
		{"the caller's symbol", "Date,Memo,Amount (US$)\n2026-03-09,x,1\n", []result{on9th("1.00 USD")}},
		{"an unclear symbol", "Date,Memo,Amount (¥)\n2026-03-09,x,1\n", []result{bad(money.ErrSymbol)}},
		{"an unknown code", "Date,Memo,Amount (BTC)\n2026-03-09,x,1\n", []result{bad(parsers.ErrHeader)}},
		{"the balance's", "Date,Memo,Amount,Balance (SEK)\n2026-03-09,x,1,2\n", []result{on9th("1.00 SEK")}},
		{"a title", "Currency:,NOK\n" + header + "2026-03-09,x,1\n", []result{on9th("1.00 NOK")}},
		{"a filter", "Currency: All\n" + header + "2026-03-09,x,1\n", []result{on9th("1.00 USD")}},
		{"two that differ", "Date,Memo,Amount (EUR),Currency\n2026-03-09,x,1,JPY\n", []result{bad(money.ErrMixedCurrencies)}},
		{"a price abroad", "Date,Memo,Amount,Foreign Amount,Currency\n2026-03-09,x,-6,-900,JPY\n", []result{on9th("-6.00 USD")}},
		{"a column each", "Date,Memo,CAD$,USD$\n2026-03-09,x,,1\n2026-03-09,x,1,2\n", []result{on9th("1.00 USD"), bad(parsers.ErrAmount)}},
	})
}

func TestReadDirections(t *testing.T) {
	// Each row is what follows the date and the description.
	file := func(columns string, rows ...string) string {
		return "Date,Memo," + columns + "\n2026-03-09,x," + strings.Join(rows, "\n2026-03-09,x,") + "\n"
	}
	out, in, unclear := on9th("-5.00 USD"), on9th("5.00 USD"), bad(parsers.ErrAmount)
	checkStatements(t, american, []statement{
		{"DR and CR", file("Amount,Dr/Cr", "5,DR", "5,Cr.", "5,", "5,?"), []result{out, in, unclear, unclear}},
		{"letters", file("Amount,D/C", "5,C", "5,D"), []result{in, out}},
		{"signs apart", file("Amount,Sign", "5,+", "5,-"), []result{in, out}},
		{"signed as well", file("Amount,Type", "-5,Debit", "5,Credit", "5,Interest"), []result{out, in, in}},
		{"against the sign", file("Amount,Type", "-5,Debit", "-5,Credit", "5,Debit"), []result{out, unclear, unclear}},
		{"a sign among none", file("Amount,Type", "5,Debit", "5,Debit", "-5,Debit"), []result{out, out, unclear}},
		{"an unknown kind first", file("Amount,Type", "5,Transfer", "5,ATM withdrawal", "5,ACH_CREDIT"), []result{unclear, out, in}},
		{"kinds beside signs", file("Amount,Type", "5,Purchase", "-5,Deposit"), []result{in, out}},
		{"the balance's too", file("Amount,Type,Balance,Dr/Cr", "5,debit,90.00,Cr"), []result{out}},
		{"after the balance", file("Amount,Balance,Dr/Cr", "5,90.00,Dr", "5,95.00,"), []result{out, unclear}},
		{"any name", file("Amount,Movement", "5,debit", "5,credit"), []result{out, in}},
		{"no direction", file("Amount,Type,Card Type,Court,Notes", "5,Lesson,Debit,D,net purchase"), []result{in}},
		{"a pair", file("Debit,Credit", "5,", "0.00,5", "-,5", "5,5", ","), []result{out, in, in, unclear, bad(money.ErrNoDigits)}},
		{"a reversal", file("Debit,Credit", "-5,", "5,", ",5", ",-5"), []result{in, out, in, out}},
		{"a signed pair", file("Debit,Credit", "-5,", ",5"), []result{out, in}},
		{"marks", file("Amount", "5 DR", "5 CR", "5", "-5 CR"), []result{out, in, in, unclear}},
		{"only credits marked", file("Amount", "5", "5 CR"), []result{out, in}},
		{"a mark against a word", file("Amount,Type", "5 CR,Debit"), []result{unclear}},
		{"declined", file("Amount,Status", "-5,Declined", "-5,Pending"), []result{unclear, out}},
	})
}

func TestReadAmountsAsStatementsWriteThem(t *testing.T) {
	for _, tt := range []struct {
		locale, code, text string
		want               result
	}{
		{"en-US", "USD", "1,234.56-", on9th("-1234.56 USD")},
		{"en-US", "USD", "$7.00 - USD", on9th("-7.00 USD")},
		{"en-US", "USD", "7.00+", on9th("7.00 USD")},
		{"en-US", "USD", "7.00 CR", on9th("7.00 USD")},
		{"en-US", "USD", "7.00Dr.", on9th("-7.00 USD")},
		{"en-US", "USD", "7.00(Dr)", on9th("-7.00 USD")},
		{"en-US", "USD", "DR $7", on9th("-7.00 USD")},
		{"en-US", "IDR", "7 IDR", on9th("7.00 IDR")},
		{"en-US", "USD", "7 IDR", bad(money.ErrSymbol)},
		{"en-US", "USD", "12.5000", on9th("12.50 USD")},
		{"en-US", "USD", "(12.5000)", on9th("-12.50 USD")},
		{"en-US", "USD", "0.500", on9th("0.50 USD")},
		{"en-US", "USD", "1,234.500-", on9th("-1234.50 USD")},
		{"en-US", "JPY", "900.00", on9th("900 JPY")},
		{"de-DE", "EUR", "1.234,56-", on9th("-1234.56 EUR")},
		{"en-US", "USD", "12.5001", bad(money.ErrDecimals)},
		{"en-US", "USD", "1.000", bad(money.ErrDecimals)},
		{"en-US", "USD", "-12.500 DR", bad(money.ErrDecimals)},
		{"en-US", "JPY", "1.000", bad(money.ErrDecimals)},
		{"de-DE", "EUR", "1,000", bad(money.ErrDecimals)},
		{"de-DE", "EUR", "5,-", bad(money.ErrSyntax)},
		{"en-US", "USD", "1.25E+06", bad(money.ErrSyntax)},
		{"en-US", "USD", "-5-", bad(money.ErrSign)},
	} {
		c, _ := money.ParseCurrency(tt.code)
		text := header + `2026-03-09,x,"` + tt.text + "\"\n"
		checkStatements(t, parsers.LedgerOptions{Locale: tt.locale, Currency: c}, []statement{{tt.locale, text, []result{tt.want}}})
	}
}

func TestReadNoticesASpill(t *testing.T) {
	spilled := []result{bad(parsers.ErrCells)}
	checkStatements(t, american, []statement{
		{"into notes", "Date,Memo,Amount,Notes\n2026-03-09,x,1,250.00\n", spilled},
		{"twice", "Date,Memo,Amount,Notes,Tag\n2026-03-09,x,-$1,250,000\n", spilled},
		{"with a mark", "Date,Memo,Amount,Notes\n2026-03-09,x,1,250.00 DR\n", spilled},
		{"into the description", "Date,Amount,Memo\n2026-03-09,1,250.00\n", spilled},
		{"into the credit", "Date,Memo,Debit,Credit\n2026-03-09,x,1,000.00\n", spilled},
		{"into the balance", "Date,Memo,Amount,Balance\n2026-03-09,x,1,050.00\n", spilled},
		{"past the balance", "Date,Memo,Amount,Balance,Notes\n2026-03-09,x,1,250.00,900.00\n", spilled},
		{"into the amount", "Date,Memo,Balance,Amount,Notes\n2026-03-09,x,1,250.00,5.00\n", spilled},
		{"from the description", "Date,Memo,Amount,Notes\n2026-03-09,Flat, 12,5.00,\n", spilled},
		{"a balance", "Date,Memo,Amount,Balance\n2026-03-09,x,1,250.00\n", []result{on9th("1.00 USD")}},
		{"in quotes", "Date,Memo,Amount,Notes\n2026-03-09,x,1,\"250\"\n", []result{on9th("1.00 USD")}},
		{"a note", "Date,Memo,Amount,Notes\n2026-03-09,x,1,250 balls\n", []result{on9th("1.00 USD")}},
		{"a check", "Date,Memo,Check No,Debit,Credit\n2026-03-09,x,101,250.00,0.00\n", []result{on9th("-250.00 USD")}},
	})
	for locale, amount := range map[string]string{"en-IN": "1,25,000.00", "de-DE": "12,50"} {
		text := "Date,Memo,Amount,Notes,Tag\n2026-03-09,x," + amount + "\n"
		checkStatements(t, parsers.LedgerOptions{Locale: locale, Currency: dollar}, []statement{{locale, text, spilled}})
	}
}

func TestReadLosesNoLine(t *testing.T) {
	const first = "Date,Memo,Amount,Balance\n2026-03-09,x,1,90\n"
	one, two, headless := on9th("1.00 USD"), on9th("2.00 USD"), bad(parsers.ErrHeader)
	checkStatements(t, american, []statement{
		{"a later header", first + "Date,Memo,Balance,Amount\n2026-03-09,x,92,2\n", []result{one, two}},
		{"a later title", first + "Savings\nAccount:,12345\n\"Payee\";\"Amount\";\"Date\"\nx;2;2026-03-09\n", []result{one, two}},
		{"a label above a header", first + "Balance:,,90.00\n" + first, []result{one, one}},
		{"a header again", first + first, []result{one, one}},
		{"a table of balances", first + "Date,Day,Balance\n2026-03-09,Mon,90\n" + first, []result{one, headless, one}},
		{"a bad row above a header", first + "soon,Date,5\n2026-03-09,x\n" + first, []result{one, bad(parsers.ErrSyntax), bad(money.ErrNoDigits), one}},
		{"entries above the header", "2026-03-01,y,7\ny;-7.50;1 Mar 2026\n2026-02-30,y,7\n" + first, []result{headless, headless, headless, one}},
		{"dates in a title", "Period,2026-03-01,2026-03-31\nAccount,1234,2026-03-31\nBalance:,2026-03-31,5.00\n" + first, []result{one}},
		{"a quote in a cell", header + "2026-03-09,5\" net,1\n2026-03-09,x,2\n", []result{good(`2026-03-09 5" net 1.00 USD`), two}},
		{"cut off", first + "2026-03-09,x,2", []result{one, bad(io.ErrUnexpectedEOF)}},
		{"cut off in the date", first + "2026-0", []result{one, bad(io.ErrUnexpectedEOF)}},
	})
}

func TestALedgerHasOneDateOrder(t *testing.T) {
	file := func(dates ...string) string { return header + strings.Join(dates, ",x,1\n") + ",x,1\n" }
	on := func(date string) result { return good(date + " x 1.00 USD") }
	checkStatements(t, american, []statement{
		{"shown before", file("25/03/2026", "03/04/2026"), []result{on("2026-03-25"), on("2026-04-03")}},
		{"shown after", file("03/04/26", "03/25/26"), []result{on("2026-03-04"), on("2026-03-25")}},
		{"not shown by a name", file("25 Mar 2026", "03/04/2026"), []result{on("2026-03-25"), bad(parsers.ErrAmbiguousDate)}},
		{"contradicted", file("03/04/2026", "25/03/2026", "03/26/2026"),
			[]result{bad(parsers.ErrAmbiguousDate), on("2026-03-25"), bad(parsers.ErrNoSuchDate)}},
		{"across headers", file("25/03/2026") + file("03/26/2026"), []result{on("2026-03-25"), bad(parsers.ErrNoSuchDate)}},
	})
}

func TestReadTheCallersColumns(t *testing.T) {
	named, numbered := parsers.Named, parsers.Numbered
	options := american
	options.Columns = parsers.Columns{Date: named("fecha"), Description: named("Concepto"), Debit: named("Cargo"), Credit: named("Abono"), Currency: named("Moneda")}
	const spanish = "Fecha;Concepto;Cargo;Abono;Moneda\n2026-03-09;x;5;;PEN\n"
	checkStatements(t, options, []statement{
		{"by name", spanish + "Moneda;Abono;Cargo;Concepto;Fecha\nCLP;5;;x;2026-03-09\n", []result{on9th("-5.00 PEN"), on9th("5 CLP")}},
		{"then other names", spanish + "Date;Memo;Balance\n2026-03-09;x;5\n", []result{on9th("-5.00 PEN"), bad(parsers.ErrHeader)}},
		{"not there", header, []result{bad(parsers.ErrHeader)}},
	})

	options.Columns = parsers.Columns{Date: numbered(2), Description: numbered(4), Amount: numbered(1)}
	const row = "-5;2026-03-09;*;x\n"
	out := on9th("-5.00 USD")
	checkStatements(t, options, []statement{
		{"no header", row + row, []result{out, out}},
		{"a header after all", "Konto 7\nBetrag (EUR);Tag;;Text\n" + row, []result{on9th("-5.00 EUR")}},
		{"a bad first row", "-5;soon;*;x\n" + row, []result{bad(parsers.ErrHeader), out}},
		{"a spill", row + row + "-5;2026-03-09;*;x;y\n", []result{out, out, bad(parsers.ErrCells)}},
		{"other numbers", "2026-03-09;-5;*;x\n", []result{bad(parsers.ErrHeader)}},
	})

	options.Columns = parsers.Columns{Debit: named("Amount")}
	checkStatements(t, options, []statement{{"a card", header + "2026-03-09,x,-5\n2026-03-09,x,-5\n2026-03-09,x,5\n",
		[]result{on9th("5.00 USD"), on9th("5.00 USD"), out}}})
}

func TestStatementErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Konto;7\nTag;Text;Betrag\n2026-03-09;x;1\n":      `line 2, column 1: ` + parsers.ErrHeader.Error() + `; found ["Tag" "Text" "Betrag"]; name or number the columns`,
		"Date,Memo,Amount,amount\n":                       `"amount" comes twice in ["Date" "Memo" "Amount" "amount"]`,
		header + "25/03/2026,x,1\n03/26/2026,x,1\n":       `line 3, column 1: no such date: "03/26/2026" in the order of "25/03/2026"`,
		"Date,Memo,Amount,Notes\n2026-03-09,x,1,250.00\n": "line 2, column 14: 1,250.00 may be one number",
		"Date,Memo,Amount,Balance\n2026-03-09,x,1":        "the file ends inside a row, after 3 of 4 cells",
	} {
		if got := fmt.Sprint(results(text, american)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
