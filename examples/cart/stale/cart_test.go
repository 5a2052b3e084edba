package stale_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/cart/carttest"
	"github.com/gnaw-fuzz/gnaw/examples/cart/stale"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzStaleCart(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) { carttest.MatchesList(t, new(stale.Cart)) })
}
