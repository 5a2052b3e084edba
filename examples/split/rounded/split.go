// Package rounded has a planted bug: it rounds each part by itself, so céntimos appear and vanish.
package rounded

import (
	"math"
	"slices"
)

// Split returns each player's part of a total in céntimos.
func Split(total int64, players int) []int64 {
	part := int64(math.Round(float64(total) / float64(players)))
	return slices.Repeat([]int64{part}, players)
}
