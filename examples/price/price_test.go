package price

import "testing"

// weekday is the rate of a fulbito court from Monday to Friday.
type weekday struct{}

func (weekday) Hourly(_ string, hour int) int {
	if hour >= 18 {
		return 11250
	}
	return 9000
}

func TestQuote(t *testing.T) {
	for _, c := range []struct{ start, hours, want int }{
		{7, 1, 9000},
		{17, 2, 20250},
		{18, 3, 33750},
	} {
		if got := Quote(weekday{}, "fulbito-1", c.start, c.hours); got != c.want {
			t.Errorf("%d hours from %d cost %d, want %d", c.hours, c.start, got, c.want)
		}
	}
}
