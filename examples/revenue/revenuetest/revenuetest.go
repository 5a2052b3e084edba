// Package revenuetest checks a total without knowing what it should be, by how it may change.
package revenuetest

import (
	"github.com/gnaw-fuzz/gnaw/examples/revenue"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

var (
	prices   = fuzz.Int[int64](1, 100_000)
	bookings = fuzz.Slice(fuzz.Struct[revenue.Booking](fuzz.Field("Price", prices)), 0, 20)
)

// IgnoresCancelled is the property that adding a cancelled booking changes nothing.
func IgnoresCancelled(total func([]revenue.Booking) int64) func(*fuzz.T) {
	return func(t *fuzz.T) {
		before := bookings.Draw(t, "bookings")
		cancelled := revenue.Booking{Price: prices.Draw(t, "cancelled price"), Cancelled: true}
		add := func(bookings []revenue.Booking) []revenue.Booking { return append(bookings, cancelled) }
		fuzz.Metamorphic(t, before, total, add, nil)
	}
}
