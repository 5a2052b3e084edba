package booking

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/money"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

const (
	maxBodyLen = 1 << 20
	maxTeamLen = 40
)

var errValidation = errors.New("invalid request")

var refusals = []struct {
	cause  error
	status int
	code   string
}{
	{errValidation, http.StatusBadRequest, "VALIDATION_ERROR"},
	{ErrCourtNotFound, http.StatusNotFound, "COURT_NOT_FOUND"},
	{ErrMemberNotFound, http.StatusNotFound, "MEMBER_NOT_FOUND"},
	{ErrBookingNotFound, http.StatusNotFound, "BOOKING_NOT_FOUND"},
	{ErrSlotTaken, http.StatusConflict, "SLOT_TAKEN"},
	{parsers.ErrInvalidHours, http.StatusUnprocessableEntity, "INVALID_HOURS"},
	{parsers.ErrTooManyHours, http.StatusUnprocessableEntity, "TOO_MANY_HOURS"},
	{parsers.ErrOutsideOpeningHours, http.StatusUnprocessableEntity, "OUTSIDE_OPENING_HOURS"},
	{parsers.ErrInThePast, http.StatusUnprocessableEntity, "IN_THE_PAST"},
	{parsers.ErrTooFarAhead, http.StatusUnprocessableEntity, "TOO_FAR_AHEAD"},
}

// Handler returns the club's HTTP API.
func (c *Club) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /api/bookings", route(c.postBooking))
	mux.Handle("POST /api/bookings/{id}/cancel", route(c.postCancel))
	mux.Handle("GET /api/courts/{id}/availability", route(c.getAvailability))
	return http.MaxBytesHandler(mux, maxBodyLen)
}

// route answers with a function's result as JSON, or with the code of its error.
func route[R any](answer func(*http.Request) (R, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w) // it fails only if the client has left
		reply, err := answer(r)
		if err == nil {
			_ = encoder.Encode(reply)
			return
		}
		status, code := classify(err)
		w.WriteHeader(status)
		_ = encoder.Encode(map[string]string{"code": code, "message": err.Error()})
	}
}

func classify(err error) (status int, code string) {
	for _, r := range refusals {
		if errors.Is(err, r.cause) {
			return r.status, r.code
		}
	}
	return http.StatusInternalServerError, "INTERNAL_ERROR"
}

// orderJSON has pointers where zero would not tell an absent field from a wrong one.
type orderJSON struct {
	CourtID   string `json:"courtId"`
	MemberID  string `json:"memberId"`
	Date      string `json:"date"`
	StartHour *int   `json:"startHour"`
	Hours     *int   `json:"hours"`
	TeamName  string `json:"teamName"`
}

type bookingJSON struct {
	ID string `json:"id"`
	orderJSON
	Price     money.Amount `json:"price"`
	Cancelled bool         `json:"cancelled"`
}

func (b Booking) json() bookingJSON {
	return bookingJSON{b.ID, orderJSON{b.Court, b.Member, b.Date.String(), &b.Start, &b.Hours, b.Team}, b.Price, b.Cancelled}
}

func readOrder(body io.Reader) (Order, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return Order{}, err
	}
	var o orderJSON
	switch err := json.Unmarshal(text, &o); {
	case err != nil:
		return Order{}, err
	case o.CourtID == "" || o.MemberID == "" || o.StartHour == nil || o.Hours == nil || o.TeamName == "":
		return Order{}, errors.New("courtId, memberId, date, startHour, hours and teamName are required")
	case utf8.RuneCountInString(o.TeamName) > maxTeamLen:
		return Order{}, fmt.Errorf("teamName has at most %d characters", maxTeamLen)
	}
	date, err := parsers.ParseDate(o.Date)
	return Order{o.CourtID, o.MemberID, o.TeamName, date, parsers.HourRange{Start: *o.StartHour, Hours: *o.Hours}}, err
}

func (c *Club) postBooking(r *http.Request) (bookingJSON, error) {
	order, err := readOrder(r.Body)
	if err != nil {
		return bookingJSON{}, fmt.Errorf("%w: %w", errValidation, err)
	}
	b, err := c.Book(order)
	return b.json(), err
}

func (c *Club) postCancel(r *http.Request) (bookingJSON, error) {
	b, err := c.Cancel(r.PathValue("id"))
	return b.json(), err
}

type availabilityJSON struct {
	FreeHours []int `json:"freeHours"`
}

func (c *Club) getAvailability(r *http.Request) (availabilityJSON, error) {
	date, err := parsers.ParseDate(r.URL.Query().Get("date"))
	if err != nil {
		return availabilityJSON{}, fmt.Errorf("%w: %w", errValidation, err)
	}
	free, err := c.FreeHours(r.PathValue("id"), date)
	return availabilityJSON{free}, err
}
