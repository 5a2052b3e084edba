// Package split divides the price of a booking between its players.
package split

import "github.com/gnaw-fuzz/gnaw/money"

// Split returns each player's part of a total in céntimos. It panics if there is no player.
func Split(total int64, players int) []int64 {
	amounts, err := money.New(total, sol).Split(players)
	if err != nil {
		panic(err)
	}
	parts := make([]int64, players)
	for i, amount := range amounts {
		parts[i] = amount.Minor()
	}
	return parts
}

var sol, _ = money.ParseCurrency("PEN")
