package restated

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzRestatedDiscount(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		price := fuzz.Int(0, 100_000).Draw(t, "price")
		fuzz.Equal(t, ForMember(price), price-price*memberPercent/100)
	})
}
