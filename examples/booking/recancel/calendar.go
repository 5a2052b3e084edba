// Package recancel has a planted bug: its calendar takes it for corruption when a booking
// holds no hours, so the API answers 500 to a booking that is cancelled twice.
package recancel

import (
	"fmt"

	"github.com/gnaw-fuzz/gnaw/examples/booking"
)

// Calendar is a [booking.Memory] that checks itself.
type Calendar struct{ booking.Memory }

// Release implements [booking.Calendar].
func (c Calendar) Release(b booking.Booking) error {
	for _, slot := range b.Slots() {
		if c.Holder(slot) != b.ID {
			return fmt.Errorf("the calendar is corrupt: booking %s does not hold %d:00", b.ID, slot.Hour)
		}
	}
	return c.Memory.Release(b)
}
