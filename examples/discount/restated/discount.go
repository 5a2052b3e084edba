// Package restated has a planted bug in its test: the property repeats the implementation with the
// implementation's own constant, so it passes whatever that constant is.
package restated

const memberPercent = 10

// ForMember returns what a member pays of a price in céntimos.
func ForMember(price int) int {
	return price - price*memberPercent/100
}
