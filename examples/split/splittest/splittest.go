// Package splittest states what must be true of every split.
package splittest

import "github.com/gnaw-fuzz/gnaw/fuzz"

// Invariants is the property that each player has one part, and that the parts sum to the total.
func Invariants(split func(total int64, players int) []int64) func(*fuzz.T) {
	return func(t *fuzz.T) {
		total := fuzz.Int[int64](0, 100_000).Draw(t, "total")
		players := fuzz.Int(1, 22).Draw(t, "players")
		t.Cover(30, "uneven", total%int64(players) != 0)

		parts := split(total, players)
		if len(parts) != players {
			t.Fatalf("the parts are %v, for %d players", parts, players)
		}
		var sum int64
		for _, part := range parts {
			sum += part
		}
		if sum != total {
			t.Fatalf("the parts %v sum to %d", parts, sum)
		}
	}
}
