package booking_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/booking"
	"github.com/gnaw-fuzz/gnaw/examples/booking/bookingtest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

func newClient(t *fuzz.T, spec *httpfuzz.Spec) *httpfuzz.Client {
	return httpfuzz.NewClient(t, bookingtest.Handler(booking.Memory{}), httpfuzz.Options{Spec: spec})
}

func loadSpec(t testing.TB) *httpfuzz.Spec {
	spec, err := httpfuzz.LoadSpec("openapi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func FuzzAPI(f *testing.F) {
	spec := loadSpec(f)
	fuzz.Check(f, func(t *fuzz.T) {
		fuzz.Machine{Commands: newClient(t, spec).Commands()}.Run(t)
	})
}

// mostly keeps most fields right, since a request must pass every earlier check to reach a later one.
func mostly[V any](right, anything fuzz.Gen[V]) fuzz.Gen[V] {
	return fuzz.Weighted(fuzz.Weight(7, right), fuzz.Weight(1, anything))
}

var shaped = httpfuzz.Requests("POST /api/bookings",
	httpfuzz.Field("courtId", mostly(fuzz.OneOf("fulbito-1", "voley"), fuzz.String(0, 10))),
	httpfuzz.Field("memberId", mostly(fuzz.OneOf("m-1", "guest"), fuzz.String(0, 10))),
	httpfuzz.Field("date", fuzz.Map(fuzz.OneOf(0, 1, 14, 15, -1), bookingtest.Day)),
	httpfuzz.Field("startHour", mostly(fuzz.Int(17, 21), fuzz.AnyInt[int]())),
	httpfuzz.Field("hours", mostly(fuzz.Int(1, 3), fuzz.Int(-1, 5))),
	httpfuzz.Field("teamName", fuzz.String(0, 41)),
)

func TestShapedBodiesReachEveryReply(t *testing.T) {
	spec, requests, replies := loadSpec(t), 0, map[string]bool{}
	fuzz.Check(t, func(t *fuzz.T) {
		client := newClient(t, spec)
		for _, request := range fuzz.Slice(shaped, 20, 20).Draw(t, "requests") {
			reply := client.Do(request)
			if requests++; requests <= 1000 {
				replies[reply.String()] = true
			}
		}
	}, fuzz.Cases(50))

	want := []string{
		"200", "400 VALIDATION_ERROR", "404 COURT_NOT_FOUND", "404 MEMBER_NOT_FOUND", "409 SLOT_TAKEN", "422 INVALID_HOURS",
		"422 IN_THE_PAST", "422 OUTSIDE_OPENING_HOURS", "422 TOO_FAR_AHEAD", "422 TOO_MANY_HOURS",
	}
	if got := slices.Sorted(maps.Keys(replies)); !slices.Equal(got, want) {
		t.Errorf("1,000 requests reached %q, want %q", got, want)
	}
}

func order(court, member string, days, start, hours int) httpfuzz.Request {
	return httpfuzz.Request{Method: "POST", Path: "/api/bookings", Body: fmt.Sprintf(
		`{"courtId":%q,"memberId":%q,"date":%q,"startHour":%d,"hours":%d,"teamName":"Los Pumas"}`,
		court, member, bookingtest.Day(days), start, hours)}
}

// Each refused order breaks the later rules too, which shows the order of the checks.
func TestRules(t *testing.T) {
	fuzz.Check(t, func(t *fuzz.T) {
		client := newClient(t, nil)
		for _, c := range []struct {
			request httpfuzz.Request
			want    string
		}{
			{order("", "nobody", -1, 6, 0), "400 VALIDATION_ERROR"},
			{order("tennis", "nobody", -1, 6, 0), "404 COURT_NOT_FOUND"},
			{order("voley", "nobody", -1, 6, 0), "404 MEMBER_NOT_FOUND"},
			{order("voley", "m-1", -1, 6, 0), "422 INVALID_HOURS"},
			{order("voley", "m-1", -1, 6, 4), "422 TOO_MANY_HOURS"},
			{order("voley", "m-1", -1, 6, 1), "422 OUTSIDE_OPENING_HOURS"},
			{order("voley", "m-1", 15, 20, 3), "422 OUTSIDE_OPENING_HOURS"},
			{order("voley", "m-1", -1, 7, 1), "422 IN_THE_PAST"},
			{order("voley", "m-1", 15, 7, 1), "422 TOO_FAR_AHEAD"},
			{order("voley", "m-1", 14, 19, 3), "200"},
			{order("voley", "m-2", 14, 18, 2), "409 SLOT_TAKEN"},
			{httpfuzz.Request{Method: "POST", Path: "/api/bookings/b0/cancel"}, "404 BOOKING_NOT_FOUND"},
		} {
			fuzz.Equal(t, client.Do(c.request).String(), c.want)
		}
	})
}

func TestPrices(t *testing.T) {
	const monday, friday, saturday, sunday = 0, 4, 5, 6
	fuzz.Check(t, func(t *fuzz.T) {
		client := newClient(t, nil)
		for _, c := range []struct {
			request httpfuzz.Request
			want    string
		}{
			{order("fulbito-1", "guest", monday, 17, 1), "90.00"},
			{order("fulbito-1", "guest", monday, 18, 1), "112.50"},
			{order("fulbito-2", "guest", friday, 17, 2), "202.50"},
			{order("fulbito-2", "m-1", saturday, 7, 1), "101.25"},
			{order("voley", "guest", sunday, 7, 1), "62.50"},
			{order("voley", "m-1", monday, 7, 3), "135.00"},
		} {
			var booked struct{ Price struct{ Amount string } }
			client.Do(c.request).Decode(t, &booked)
			fuzz.Equal(t, booked.Price.Amount, c.want)
		}
	})
}
