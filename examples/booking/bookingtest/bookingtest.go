// Package bookingtest starts the booking service for a test.
package bookingtest

import (
	"net/http"
	"time"

	"github.com/gnaw-fuzz/gnaw/examples/booking"
)

// Today is a Monday.
var Today = time.Date(2026, time.March, 9, 12, 0, 0, 0, time.UTC)

// Handler returns the API of a new club, whose clock stands at Today.
func Handler(calendar booking.Calendar) http.Handler {
	return booking.NewClub(func() time.Time { return Today }, calendar).Handler()
}

// Day returns the date that is so many days from Today.
func Day(days int) string { return Today.AddDate(0, 0, days).Format(time.DateOnly) }
