package stale_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/wallet"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/stale"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/wallettest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzStaleWallet(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		wallettest.MatchesModel(t, func(b wallet.Bank) wallettest.Wallet { return &stale.Wallet{Wallet: wallet.Wallet{Bank: b}} })
	})
}
