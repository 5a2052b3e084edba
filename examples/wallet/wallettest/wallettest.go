// Package wallettest holds the property that every wallet must have.
package wallettest

import (
	"math"

	"github.com/gnaw-fuzz/gnaw/examples/wallet"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// A Wallet is one under test.
type Wallet interface {
	Balance() int64
	Deposit(cents int64) bool
	Withdraw(cents int64) bool
	PayOut(cents int64) bool
}

// A bank can lose a request, or its reply.
type bank struct {
	t         *fuzz.T
	transfers map[int64]int64
}

func (b bank) Transfer(key, cents int64) error {
	if err := b.t.Fault("request"); err != nil {
		return err
	}
	b.transfers[key] = cents
	return b.t.Fault("reply")
}

// A model is two numbers.
type model struct{ balance, paid int64 }

func (m *model) add(cents int64) bool {
	ok := cents <= math.MaxInt64-m.balance && m.balance+cents >= 0
	if ok {
		m.balance += cents
	}
	return ok
}

// MatchesModel uses a new wallet from one goroutine, and then from two at once.
func MatchesModel(t *fuzz.T, open func(wallet.Bank) Wallet) {
	b := bank{t, map[int64]int64{}}
	w, m := open(b), model{}
	amount := fuzz.Int[int64](1, math.MaxInt64)
	fuzz.Machine{
		Commands: []fuzz.Command{
			{Name: "deposit", Call: func(t *fuzz.T) fuzz.Call {
				cents := amount.Draw(t, "cents")
				return fuzz.Both(func() bool { return w.Deposit(cents) }, func() bool { return m.add(cents) })
			}},
			{Name: "withdraw", Call: func(t *fuzz.T) fuzz.Call {
				cents := amount.Draw(t, "cents")
				return fuzz.Both(func() bool { return w.Withdraw(cents) }, func() bool { return m.add(-cents) })
			}},
			{Name: "pay out", Run: func(t *fuzz.T) {
				cents := fuzz.Int[int64](1, 1_000_000).Draw(t, "cents")
				covered := m.add(-cents)
				if fuzz.Equal(t, w.PayOut(cents), covered); covered {
					m.paid += cents
				}
			}},
		},
		Observe: func(t *fuzz.T) {
			var paid int64
			for _, cents := range b.transfers {
				paid += cents
			}
			fuzz.Equal(t, model{w.Balance(), paid}, m)
		},
		MaxSteps:   8,
		Goroutines: 2,
		Save:       func() (restore func()) { saved := m; return func() { m = saved } },
	}.Run(t)
}
