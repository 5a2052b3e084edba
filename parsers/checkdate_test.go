package parsers

import "testing"

// Equivalence with time.Parse, and a round trip.
func FuzzDate(f *testing.F) {
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := checkDate(text); err != nil {
			t.Fatal(err)
		}
	})
}
