package booking_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/booking/bookingtest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

// Two of each are enough to tell them apart, and few enough for bookings to clash.
var (
	courts = []string{"fulbito-1", "voley"}
	days   = []int{0, 14}
)

type slot struct {
	court     string
	day, hour int
}

// model knows which hours are taken, and by which booking.
type model struct {
	client *httpfuzz.Client
	taken  map[slot]string
	ids    []string // cancelled ones too
}

func FuzzAvailability(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		m := &model{client: newClient(t, nil), taken: map[slot]string{}}
		fuzz.Machine{
			Commands: []fuzz.Command{
				{Name: "book", Run: m.book},
				{Name: "cancel", When: func() bool { return len(m.ids) > 0 }, Run: m.cancel},
			},
			Observe:  m.compare,
			MaxSteps: 30,
		}.Run(t)
	}, fuzz.Cases(500))
}

func (m *model) book(t *fuzz.T) {
	court, day := fuzz.OneOf(courts...).Draw(t, "court"), fuzz.OneOf(days...).Draw(t, "day")
	start := fuzz.Int(7, 21).Draw(t, "start")
	hours := fuzz.Int(1, min(3, 22-start)).Draw(t, "hours")
	reply := m.client.Do(order(court, "m-1", day, start, hours))
	for hour := start; hour < start+hours; hour++ {
		if m.taken[slot{court, day, hour}] != "" {
			fuzz.Equal(t, reply.String(), "409 SLOT_TAKEN")
			return
		}
	}
	fuzz.Equal(t, reply.String(), "200")
	var booked struct{ ID string }
	reply.Decode(t, &booked)
	m.ids = append(m.ids, booked.ID)
	for hour := start; hour < start+hours; hour++ {
		m.taken[slot{court, day, hour}] = booked.ID
	}
}

func (m *model) cancel(t *fuzz.T) {
	id := m.ids[fuzz.Int(0, len(m.ids)-1).Draw(t, "booking")]
	fuzz.Equal(t, m.client.Do(httpfuzz.Request{Method: "POST", Path: "/api/bookings/" + id + "/cancel"}).String(), "200")
	maps.DeleteFunc(m.taken, func(_ slot, holder string) bool { return holder == id })
}

func (m *model) compare(t *fuzz.T) {
	for _, court := range courts {
		for _, day := range days {
			var got, want struct{ FreeHours []int }
			for hour := 7; hour < 22; hour++ {
				if m.taken[slot{court, day, hour}] == "" {
					want.FreeHours = append(want.FreeHours, hour)
				}
			}
			path := fmt.Sprintf("/api/courts/%s/availability?date=%s", court, bookingtest.Day(day))
			m.client.Do(httpfuzz.Request{Path: path}).Decode(t, &got)
			fuzz.Equal(t, got, want)
		}
	}
}
