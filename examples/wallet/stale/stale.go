// Package stale has a planted bug: paying out does not clear the cached balance.
package stale

import (
	"sync/atomic"

	"github.com/gnaw-fuzz/gnaw/examples/wallet"
)

// A Wallet remembers its balance.
type Wallet struct {
	wallet.Wallet
	cached atomic.Pointer[int64]
}

// Balance returns the credit.
func (w *Wallet) Balance() int64 {
	if cached := w.cached.Load(); cached != nil {
		return *cached
	}
	balance := w.Wallet.Balance()
	w.cached.Store(&balance)
	return balance
}

// Deposit adds credit.
func (w *Wallet) Deposit(cents int64) bool {
	defer w.cached.Store(nil)
	return w.Wallet.Deposit(cents)
}

// Withdraw takes credit.
func (w *Wallet) Withdraw(cents int64) bool {
	defer w.cached.Store(nil)
	return w.Wallet.Withdraw(cents)
}
