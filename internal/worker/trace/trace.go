// Package trace records the operands of the comparisons that a target makes.
//
// The compiler calls [Int] and [Text] at every comparison in instrumented code, so they are the hottest functions in a
// worker. They take no lock: goroutines that race may lose or tear a record, which costs a useless mutation at worst.
package trace

const (
	// maxInts and maxTexts hold all that a parser compares on a few hundred bytes of input.
	maxInts  = 1 << 14
	maxTexts = 1 << 9

	// MaxText is how much of each string is kept.
	MaxText = 64
)

// A Place is where a comparison is made.
type Place struct {
	PC   uintptr
	Site uint // from the compiler; unlike PC, the same in every process
}

// An IntCompare is one comparison of integers.
type IntCompare struct {
	A, B uint64
	Place
	Width uint8 // of the operands, in bytes
	Const bool  // A is a constant
}

// A TextCompare is one comparison of strings.
type TextCompare struct {
	a, b       [MaxText]byte
	aLen, bLen uint8
	Place
	// Suggested means that the second string only would have made a difference in the place of the first.
	Suggested bool
}

// Operands returns the start of each string.
func (c *TextCompare) Operands() (a, b []byte) { return c.a[:c.aLen], c.b[:c.bLen] }

// A Log is what one run compared. It is valid until the next [Start].
type Log struct {
	Ints  []IntCompare
	Texts []TextCompare
	// Unwrappings are the first calls of decoders.
	Unwrappings []Unwrapping
	// Steps counts all comparisons, kept or not. It measures the run's work without a clock.
	Steps int
}

var (
	on            bool
	logs          uint64 // begun
	nInts, nTexts uint
	ints          [maxInts]IntCompare
	texts         [maxTexts]TextCompare
)

// Start begins a new log.
//
//go:norace
func Start() {
	nInts, nTexts, nUnwrappings, lookups, listed = 0, 0, 0, 0, 0
	logs, on = logs+1, true
}

// Stop ends the log and returns it. When it has overflowed, the latest comparisons are kept.
//
//go:norace
func Stop() Log {
	on = false
	return Log{Ints: ints[:min(nInts, maxInts)], Texts: texts[:min(nTexts, maxTexts)], Unwrappings: unwrappings[:nUnwrappings], Steps: int(nInts + nTexts)}
}

// Int records a comparison of integers. It calls nothing, so that it needs no stack frame.
//
//go:norace
func Int(a, b uint64, at Place, width uint8, isConst bool) {
	if on {
		c := &ints[nInts%maxInts]
		c.A, c.B, c.Place, c.Width, c.Const = a, b, at, width, isConst
		nInts++
	}
}

// Text records a comparison of strings. It copies them, because they may lie on the caller's stack.
//
//go:norace
func Text(a, b string, at Place) {
	if on {
		c := &texts[nTexts%maxTexts]
		c.aLen, c.bLen, c.Place, c.Suggested = keep(&c.a, a), keep(&c.b, b), at, false
		nTexts++
	}
}

// keep copies byte by byte: the built-in copy would report to the race detector.
//
//go:norace
func keep[S string | []byte](dst *[MaxText]byte, s S) uint8 {
	n := min(len(s), MaxText)
	for i := range n {
		dst[i] = s[i]
	}
	return uint8(n)
}
