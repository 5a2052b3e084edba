// Package wrapped has a planted bug: a deposit can take the balance past the largest number, to a negative one.
package wrapped

import "github.com/gnaw-fuzz/gnaw/examples/wallet"

// A Wallet takes any deposit.
type Wallet struct{ wallet.Wallet }

// Deposit adds credit.
func (w *Wallet) Deposit(cents int64) bool {
	w.Adjust(cents)
	return true
}
