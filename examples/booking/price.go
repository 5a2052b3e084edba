package booking

import (
	"time"

	"github.com/gnaw-fuzz/gnaw/money"
)

// hourlyRates are in céntimos, outside peak hours.
var hourlyRates = map[string]int64{"fulbito-1": 9000, "fulbito-2": 9000, "voley": 5000}

const (
	peakFrom      = 18 // on weekdays
	peakPercent   = 125
	memberPercent = 90
)

func (o Order) price() (money.Amount, error) {
	sol, err := money.ParseCurrency("PEN")
	if err != nil {
		return money.Amount{}, err
	}
	var hundredths int64 // of an hour at the plain rate
	for _, slot := range o.Slots() {
		if slot.peak() {
			hundredths += peakPercent
		} else {
			hundredths += 100
		}
	}
	percent := int64(100)
	if accounts[o.Member] {
		percent = memberPercent
	}
	return money.New(hourlyRates[o.Court], sol).Mul(hundredths*percent, 100*100, money.HalfUp)
}

func (s Slot) peak() bool {
	day := s.Date.Time().Weekday()
	return day == time.Saturday || day == time.Sunday || s.Hour >= peakFrom
}
