// Package strong holds the voucher, with tests that expect values. Package weak has the same code.
package strong

// Due returns what is left to pay of a total after a voucher, in céntimos. A voucher gives no change.
func Due(total, voucher int) int {
	if voucher >= total {
		return 0
	}
	return total - voucher
}

// DueAfter returns what is left to pay after all the vouchers.
func DueAfter(total int, vouchers []int) int {
	for _, voucher := range vouchers {
		total = Due(total, voucher)
	}
	return total
}
