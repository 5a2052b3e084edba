// Package discount gives members 10% off.
package discount

const memberPercent = 10

// ForMember returns what a member pays of a price in céntimos.
func ForMember(price int) int {
	return price - price*memberPercent/100
}
