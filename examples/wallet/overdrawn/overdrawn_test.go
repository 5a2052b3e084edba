package overdrawn_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/wallet"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/overdrawn"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/wallettest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzOverdrawnWallet(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		wallettest.MatchesModel(t, func(b wallet.Bank) wallettest.Wallet { return &overdrawn.Wallet{Wallet: wallet.Wallet{Bank: b}} })
	})
}
