package twice_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/wallet"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/twice"
	"github.com/gnaw-fuzz/gnaw/examples/wallet/wallettest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzTwiceWallet(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		wallettest.MatchesModel(t, func(b wallet.Bank) wallettest.Wallet { return &twice.Wallet{Wallet: wallet.Wallet{Bank: b}} })
	})
}
