// Package revenue adds up what the club has earned.
package revenue

// A Booking is what the accounts know of one.
type Booking struct {
	Price     int64 // in céntimos
	Cancelled bool
}

// Total returns the revenue in céntimos. A cancelled booking brings none.
func Total(bookings []Booking) int64 {
	var total int64
	for _, b := range bookings {
		if !b.Cancelled {
			total += b.Price
		}
	}
	return total
}
