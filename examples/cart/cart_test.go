package cart_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/cart"
	"github.com/gnaw-fuzz/gnaw/examples/cart/carttest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzCart(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) { carttest.MatchesList(t, new(cart.Cart)) })
}
