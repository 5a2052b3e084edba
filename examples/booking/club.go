// Package booking is the service of a club that rents courts by the hour. Its HTTP API is described in openapi.yaml.
package booking

import (
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

const (
	opening, closing = 7, 22
	maxHours         = 3
)

// Why the club refuses. It takes its other reasons from package parsers.
var (
	ErrCourtNotFound   = errors.New("no such court")
	ErrMemberNotFound  = errors.New("no such member")
	ErrBookingNotFound = errors.New("no such booking")
	ErrSlotTaken       = errors.New("another booking holds one of the hours")
)

// accounts says whether each customer is a member, who pays less.
var accounts = map[string]bool{"m-1": true, "m-2": true, "guest": false}

// An Order asks for a court.
type Order struct {
	Court, Member, Team string
	Date                parsers.Date
	parsers.HourRange
}

// A Booking is an order that the club has accepted.
type Booking struct {
	Order
	ID        string
	Price     money.Amount
	Cancelled bool
}

// A Club keeps the bookings. It is safe for concurrent use.
type Club struct {
	now func() time.Time

	mu       sync.Mutex
	calendar Calendar
	bookings map[string]Booking
}

// NewClub returns a club with no bookings.
func NewClub(now func() time.Time, calendar Calendar) *Club {
	return &Club{now: now, calendar: calendar, bookings: map[string]Booking{}}
}

// Book accepts an order, or returns the first rule that it breaks.
func (c *Club) Book(order Order) (Booking, error) {
	if err := c.check(order); err != nil {
		return Booking{}, err
	}
	price, err := order.price()
	if err != nil {
		return Booking{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, slot := range order.Slots() {
		if c.calendar.Holder(slot) != "" {
			return Booking{}, ErrSlotTaken
		}
	}
	b := Booking{Order: order, ID: newID(len(c.bookings)), Price: price}
	if err := c.calendar.Hold(b); err != nil {
		return Booking{}, err
	}
	c.bookings[b.ID] = b
	return b, nil
}

// newID scrambles a count, so that a test must take an ID from a reply, as it would a real service's.
func newID(count int) string {
	return fmt.Sprintf("b%d-%08x", count+1, crc32.ChecksumIEEE(fmt.Append(nil, count)))
}

func (c *Club) check(o Order) error {
	_, isCourt := hourlyRates[o.Court]
	_, isCustomer := accounts[o.Member]
	switch {
	case !isCourt:
		return ErrCourtNotFound
	case !isCustomer:
		return ErrMemberNotFound
	case o.Hours < 1:
		return parsers.ErrInvalidHours
	case o.Hours > maxHours:
		return parsers.ErrTooManyHours
	case o.Start < opening || o.Start > closing-o.Hours: // o.End could overflow
		return parsers.ErrOutsideOpeningHours
	}
	_, err := parsers.ParseBookingDate(o.Date.String(), parsers.DateOf(c.now()))
	return err
}

// Cancel frees a booking's hours. Cancelling it again changes nothing.
func (c *Club) Cancel(id string) (Booking, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, ok := c.bookings[id]
	if !ok {
		return Booking{}, ErrBookingNotFound
	}
	if err := c.calendar.Release(b); err != nil {
		return Booking{}, err
	}
	b.Cancelled = true
	c.bookings[id] = b
	return b, nil
}

// FreeHours returns the start of each hour that no booking holds.
func (c *Club) FreeHours(court string, date parsers.Date) ([]int, error) {
	if _, ok := hourlyRates[court]; !ok {
		return nil, ErrCourtNotFound
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	free := []int{}
	for hour := opening; hour < closing; hour++ {
		if c.calendar.Holder(Slot{court, date, hour}) == "" {
			free = append(free, hour)
		}
	}
	return free, nil
}
