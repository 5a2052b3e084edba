package hotel_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/hotel"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/approve"
	"github.com/gnaw-fuzz/gnaw/money"
)

var sol, _ = money.ParseCurrency("PEN")

func soles(cents int64) money.Amount { return money.New(cents, sol) }

func prices() *approve.Table {
	var stay hotel.Stay
	return approve.New("prices", func() (hotel.Totals, error) { return hotel.Price(stay) },
		approve.Vary("nights", &stay.Nights, 1, 2, 3, 4),
		approve.Vary("adults", &stay.Adults, 1, 2),
		approve.Vary("children", &stay.Children, 0, 1, 2),
		approve.Vary("standard", &stay.Standard, soles(8045), soles(10500), soles(12047)),
		approve.Vary("superior", &stay.Superior, soles(9065), soles(13500), soles(23043)),
	)
}

func TestPrices(t *testing.T) { prices().Verify(t) }

func FuzzPrices(f *testing.F) { fuzz.Check(f, prices().Property) }

// An approved file shows only that nothing changed. These two prices were worked out from the rules.
func TestFourNightsWithAChild(t *testing.T) {
	got, err := hotel.Price(hotel.Stay{Nights: 4, Adults: 2, Children: 1, Standard: soles(10500), Superior: soles(13500)})
	if want := (hotel.Totals{Standard: soles(117600), Superior: soles(148500)}); got != want || err != nil {
		t.Errorf("Price = %v, %v; want %v", got, err, want)
	}
}
