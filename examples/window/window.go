// Package window says which days can be booked.
package window

// Bookable reports whether the day that is so many days from today can be booked: today, and up to 14 days ahead.
func Bookable(days int) bool {
	return days >= 0 && days <= 14
}
