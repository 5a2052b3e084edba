// Package mocked has a planted bug in its test, which has random inputs, a mock's expectations and
// no assertion. It passes even if every price is zero.
package mocked

// Rates knows what one hour on a court costs, in céntimos.
type Rates interface {
	Hourly(court string, hour int) int
}

// Quote returns the price of so many hours on a court.
func Quote(rates Rates, court string, start, hours int) int {
	total := 0
	for i := range hours {
		total += rates.Hourly(court, start+i)
	}
	return total
}
