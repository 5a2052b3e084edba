package trace

import "unsafe"

// HasAddress reports whether a variable operand seems to be a heap address, or the negation of one, which unsafe.String
// and unsafe.Slice check a length against. An address differs from one process to the next, and no input sets it.
func (c *IntCompare) HasAddress() bool {
	return c.Width == 8 && (isAddress(c.B) || !c.Const && isAddress(c.A))
}

func isAddress(x uint64) bool {
	const (
		least = 1 << 32 // Numbers below it are too common to give up, even if the heap should lie there.
		reach = 1 << 34 // more than a worker is likely to map
	)
	// The heap starts at a random place and grows in one piece. Stacks are cut from it, so a local shows where it is.
	n, heap := max(int64(x), -int64(x)), int64(uintptr(unsafe.Pointer(&x)))
	return n >= least && heap-reach < n && n < heap+reach
}
