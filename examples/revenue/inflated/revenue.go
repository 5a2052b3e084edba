// Package inflated has a planted bug: it counts cancelled bookings as revenue.
package inflated

import "github.com/gnaw-fuzz/gnaw/examples/revenue"

// Total returns the revenue in céntimos.
func Total(bookings []revenue.Booking) int64 {
	var total int64
	for _, b := range bookings {
		total += b.Price
	}
	return total
}
