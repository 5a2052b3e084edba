package sqlitetest

import (
	"database/sql"
	"errors"
	"math"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/gnaw-fuzz/gnaw/money"
)

var (
	sol, _  = money.ParseCurrency("PEN")
	yen, _  = money.ParseCurrency("JPY")
	kuna, _ = money.ParseCurrency("HRK")
)

func open(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "money.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// SQLite turns text that looks like a number into one, in all but TEXT and BLOB columns.
func TestStoredValuesComeBack(t *testing.T) {
	tests := []struct {
		amount money.Amount
		stored string
	}{
		{money.New(11250, sol), "'112.50 PEN' 'PEN'"},
		{money.New(math.MinInt64, sol), "'-92233720368547758.08 PEN' 'PEN'"},
		{money.New(0, yen), "'0 JPY' 'JPY'"},
		{money.New(753, kuna), "'7.53 HRK' 'HRK'"},
		{money.Amount{}, "NULL NULL"},
	}
	for _, columnType := range []string{"TEXT", "BLOB", "NUMERIC", "REAL"} {
		db := open(t)
		if _, err := db.Exec("CREATE TABLE prices (id INTEGER, amount " + columnType + ", currency " + columnType + ")"); err != nil {
			t.Fatal(err)
		}
		var amount money.Amount // shared by the rows, so that NULL has something to clear
		var currency money.Currency
		for id, tt := range tests {
			if _, err := db.Exec("INSERT INTO prices VALUES (?, ?, ?)", id, tt.amount, tt.amount.Currency()); err != nil {
				t.Fatal(err)
			}
			var stored string
			row := db.QueryRow("SELECT amount, currency, quote(amount) || ' ' || quote(currency) FROM prices WHERE id = ?", id)
			if err := row.Scan(&amount, &currency, &stored); err != nil || amount != tt.amount || currency != tt.amount.Currency() || stored != tt.stored {
				t.Errorf("%s: %v was stored as %s and read as %v and %v, %v", columnType, tt.amount, stored, amount, currency, err)
			}
		}
	}
}

func TestScan(t *testing.T) {
	db, before := open(t), money.New(7, sol)
	for value, tt := range map[string]struct {
		want  money.Amount
		cause error
	}{
		"CAST('5 JPY' AS BLOB)": {money.New(5, yen), nil},
		"112.5":                 {before, money.ErrArgument},
		"11250":                 {before, money.ErrArgument},
		"'112.50'":              {before, money.ErrUnknownCurrency},
		"'1.234 PEN'":           {before, money.ErrDecimals},
	} {
		got := before
		if err := db.QueryRow("SELECT " + value).Scan(&got); got != tt.want || !errors.Is(err, tt.cause) {
			t.Errorf("%s gave %v, %v; want %v, %v", value, got, err, tt.want, tt.cause)
		}
	}
	if err := db.QueryRow("SELECT 'ZZZ'").Scan(new(money.Currency)); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("ZZZ gave %v, want ErrUnknownCurrency", err)
	}
}

func TestAnAmountWithoutACurrencyIsNotStored(t *testing.T) {
	if _, err := open(t).Exec("SELECT ?", money.New(5, money.Currency{})); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("got %v, want ErrUnknownCurrency", err)
	}
}
