// Package wallet holds a member's credit, and pays it out through a bank.
package wallet

import (
	"math"
	"sync"
	"sync/atomic"
)

// A Bank makes one transfer for each key, however often it is asked. An error does not say whether it has.
type Bank interface {
	Transfer(key, cents int64) error
}

// A Wallet is safe for concurrent use.
type Wallet struct {
	Bank Bank

	keys    atomic.Int64
	mu      sync.Mutex
	balance int64
}

// Balance returns the credit, in céntimos.
func (w *Wallet) Balance() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.balance
}

// Adjust corrects the credit, with no check.
func (w *Wallet) Adjust(cents int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.balance += cents
}

// Deposit adds credit, unless the sum would not fit.
func (w *Wallet) Deposit(cents int64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	fits := cents <= math.MaxInt64-w.balance
	if fits {
		w.balance += cents
	}
	return fits
}

// Withdraw takes credit, if there is that much.
func (w *Wallet) Withdraw(cents int64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	covered := cents <= w.balance
	if covered {
		w.balance -= cents
	}
	return covered
}

// NewKey returns a key that no transfer has had.
func (w *Wallet) NewKey() int64 { return w.keys.Add(1) }

// PayOut withdraws credit and transfers it, trying until the bank confirms that.
func (w *Wallet) PayOut(cents int64) bool {
	if !w.Withdraw(cents) {
		return false
	}
	for key := w.NewKey(); w.Bank.Transfer(key, cents) != nil; {
		continue
	}
	return true
}
