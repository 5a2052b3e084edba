// Package stuck has a planted bug in its test: bodies of arbitrary types never
// get past validation. It sees no 500, and fails for having shown nothing.
package stuck

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/booking"
	"github.com/gnaw-fuzz/gnaw/examples/booking/bookingtest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

func TestArbitraryBodies(t *testing.T) {
	var fields []httpfuzz.Part
	for _, name := range []string{"courtId", "memberId", "date", "startHour", "hours", "teamName"} {
		fields = append(fields, httpfuzz.Field(name, httpfuzz.AnyJSON()))
	}
	requests := httpfuzz.Requests("POST /api/bookings", fields...)
	fuzz.Check(t, func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, bookingtest.Handler(booking.Memory{}), httpfuzz.Options{})
		client.Do(requests.Draw(t, "request"))
	})
}
