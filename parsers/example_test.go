package parsers_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

func ExampleParseHourRange() {
	r, _ := parsers.ParseHourRange("18-20")
	fmt.Println(r.Start, r.Hours)
	_, err := parsers.ParseHourRange("21-23")
	fmt.Println(err)
	// Output:
	// 18 2
	// column 4: the club is open from 7 to 22
}

func ExampleLedgerReader() {
	const file = `March bookings
Amount;Date;Description
1.127,54 €;13.03.2026;Tournament
90;03.04.2026;Court
12.50;04.04.2026;Balls
`
	euro, _ := money.ParseCurrency("EUR")
	ledger, err := parsers.NewLedgerReader(strings.NewReader(file), parsers.LedgerOptions{Locale: "de-DE", Currency: euro})
	if err != nil {
		log.Fatal(err)
	}
	for entry, err := range ledger.All() {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(entry.Date, entry.Description, entry.Amount)
	}
	// Output:
	// 2026-03-13 Tournament 1127.54 EUR
	// 2026-04-03 Court 90.00 EUR
	// line 5, column 1: money: "12.50" at offset 2: misplaced group separator
}

func ExampleColumns() {
	const file = `Datum;Naam;Af Bij;Bedrag (EUR)
20260309;Huur;Af;850,00
`
	euro, _ := money.ParseCurrency("EUR")
	ledger, err := parsers.NewLedgerReader(strings.NewReader(file), parsers.LedgerOptions{
		Locale:   "nl-NL",
		Currency: euro,
		Columns: parsers.Columns{
			Date: parsers.Named("Datum"), Description: parsers.Named("Naam"), Amount: parsers.Numbered(4),
			Direction: parsers.Named("Af Bij"), DebitWord: "Af", CreditWord: "Bij",
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ledger.Read())
	// Output: {2026-03-09 Huur -850.00 EUR} <nil>
}
