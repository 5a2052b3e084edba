// Package cart is the cart of the club's shop. It caches its totals.
package cart

import "github.com/gnaw-fuzz/gnaw/examples/cart/shop"

// A Cart holds a line for each product. The zero Cart is empty.
type Cart struct {
	lines    map[shop.Product]line
	subtotal int64
}

type line struct {
	quantity int
	total    int64
}

// Add puts more of a product into the cart.
func (c *Cart) Add(product shop.Product, quantity int) {
	if c.lines == nil {
		c.lines = map[shop.Product]line{}
	}
	cost := product.Price() * int64(quantity)
	c.subtotal += cost
	if l, ok := c.lines[product]; ok {
		l.quantity += quantity
		l.total += cost
		c.lines[product] = l
		return
	}
	c.lines[product] = line{quantity, cost}
}

// Remove takes a product's line out of the cart.
func (c *Cart) Remove(product shop.Product) {
	c.subtotal -= c.lines[product].total
	delete(c.lines, product)
}

// Clear empties the cart.
func (c *Cart) Clear() { *c = Cart{} }

// Quantity returns how many of a product the cart holds.
func (c *Cart) Quantity(product shop.Product) int { return c.lines[product].quantity }

// Subtotal returns the price of everything in the cart, in céntimos.
func (c *Cart) Subtotal() int64 { return c.subtotal }
