// Package overdrawn has a planted bug: two withdrawals can both see enough credit. It is no data race.
package overdrawn

import "github.com/gnaw-fuzz/gnaw/examples/wallet"

// A Wallet checks under one lock, and acts under another.
type Wallet struct{ wallet.Wallet }

// Withdraw takes credit, if there was that much a moment ago.
func (w *Wallet) Withdraw(cents int64) bool {
	if w.Balance() < cents {
		return false
	}
	w.Adjust(-cents)
	return true
}
