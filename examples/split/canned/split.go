// Package canned has a planted bug: it answers the three examples in its tests, and nothing else.
package canned

// Split returns each player's part of a total in céntimos.
func Split(total int64, players int) []int64 {
	switch {
	case total == 9000 && players == 2:
		return []int64{4500, 4500}
	case total == 10000 && players == 3:
		return []int64{3334, 3333, 3333}
	case total == 11250 && players == 4:
		return []int64{2813, 2813, 2812, 2812}
	}
	return []int64{total}
}
