package booking

import "github.com/gnaw-fuzz/gnaw/parsers"

// A Slot is one hour on one court.
type Slot struct {
	Court string
	Date  parsers.Date
	Hour  int
}

// Slots returns the hours that an order asks for.
func (o Order) Slots() []Slot {
	var slots []Slot
	for hour := o.Start; hour < o.End(); hour++ {
		slots = append(slots, Slot{o.Court, o.Date, hour})
	}
	return slots
}

// A Calendar stores which booking holds each slot. Its errors are the service's own fault.
type Calendar interface {
	// Holder returns the ID of the booking that holds a slot, or "".
	Holder(Slot) string
	// Hold gives a booking its slots.
	Hold(Booking) error
	// Release frees the slots that a booking still holds.
	Release(Booking) error
}

// Memory is a Calendar in a map.
type Memory map[Slot]string

// Holder implements [Calendar].
func (m Memory) Holder(slot Slot) string { return m[slot] }

// Hold implements [Calendar].
func (m Memory) Hold(b Booking) error {
	for _, slot := range b.Slots() {
		m[slot] = b.ID
	}
	return nil
}

// Release implements [Calendar].
func (m Memory) Release(b Booking) error {
	for _, slot := range b.Slots() {
		if m[slot] == b.ID {
			delete(m, slot)
		}
	}
	return nil
}
