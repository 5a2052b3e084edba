// Package twice has a planted bug: a retry has a new key, so it pays again when only the bank's reply was lost.
package twice

import "github.com/gnaw-fuzz/gnaw/examples/wallet"

// A Wallet takes each error for a transfer that was not made.
type Wallet struct{ wallet.Wallet }

// PayOut withdraws credit and transfers it.
func (w *Wallet) PayOut(cents int64) bool {
	if !w.Withdraw(cents) {
		return false
	}
	for w.Bank.Transfer(w.NewKey(), cents) != nil {
		continue
	}
	return true
}
