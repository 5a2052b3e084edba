// Package carttest runs a cart beside a list that is summed each time.
package carttest

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/examples/cart/shop"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// A Cart is the system under test.
type Cart interface {
	Add(product shop.Product, quantity int)
	Remove(product shop.Product)
	Clear()
	Quantity(product shop.Product) int
	Subtotal() int64
}

var products = fuzz.OneOf(shop.Water, shop.Bib, shop.Ball)

// MatchesList is the property that an empty cart agrees with the list after every step of a sequence.
func MatchesList(t *fuzz.T, cart Cart) {
	var list []shop.Product // an entry for each unit
	fuzz.Machine{
		Commands: []fuzz.Command{
			{Name: "add", Run: func(t *fuzz.T) {
				product, quantity := products.Draw(t, "product"), fuzz.Int(1, 5).Draw(t, "quantity")
				cart.Add(product, quantity)
				list = append(list, slices.Repeat([]shop.Product{product}, quantity)...)
			}},
			{Name: "remove", When: func() bool { return len(list) > 0 }, Run: func(t *fuzz.T) {
				product := products.Draw(t, "product")
				cart.Remove(product)
				list = slices.DeleteFunc(list, func(p shop.Product) bool { return p == product })
			}},
			{Name: "clear", Run: func(*fuzz.T) {
				cart.Clear()
				list = nil
			}},
		},
		Observe: func(t *fuzz.T) { compare(t, cart, list) },
	}.Run(t)
}

func compare(t *fuzz.T, cart Cart, list []shop.Product) {
	var subtotal int64
	quantities := map[shop.Product]int{}
	for _, product := range list {
		subtotal += product.Price()
		quantities[product]++
	}
	fuzz.Equal(t, cart.Subtotal(), subtotal)
	for product, quantity := range quantities {
		fuzz.Equal(t, cart.Quantity(product), quantity)
	}
}
