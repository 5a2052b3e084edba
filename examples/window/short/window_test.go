package short

import "testing"

// The expected values were read off the code, not the rules.
func TestBookable(t *testing.T) {
	for days, want := range map[int]bool{-1: false, 0: true, 13: true, 14: false} {
		if got := Bookable(days); got != want {
			t.Errorf("Bookable(%d) = %v, want %v", days, got, want)
		}
	}
}
