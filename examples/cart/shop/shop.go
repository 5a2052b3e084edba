// Package shop lists what the club sells.
package shop

// A Product is something on sale.
type Product string

// The products.
const (
	Water Product = "water"
	Bib   Product = "bib"
	Ball  Product = "ball"
)

var prices = map[Product]int64{Water: 250, Bib: 1200, Ball: 8990}

// Price returns the price of one unit, in céntimos.
func (p Product) Price() int64 { return prices[p] }
