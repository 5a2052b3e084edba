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
	// line 4, column 4: ambiguous date: "03.04.2026" could be 2026-04-03 or 2026-03-04; name the date order
}
