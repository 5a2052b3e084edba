package inputgen

import (
	"math"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

var edgeFloats = []float64{
	0, 1, 0.5, 0.1, 2, 10, 1e-7, 1e15, 1e21, 1 << 24, 1 << 31, 1 << 53, 1 << 63, 1 << 64,
	math.NaN(), math.NaN(), math.Inf(1), math.Inf(1), math.MaxFloat32, math.MaxFloat64,
	math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, 0x1p-1022,
}

// mutateNumber changes argument i, which has a fixed width.
func (m *Mutator) mutateNumber(i int, kind arg.Kind) {
	b := m.args[i]
	switch n := m.intn(8); {
	case kind == arg.Bool:
		b[0] ^= 1
	case n == 0:
		m.swapOperand(i, b)
	case n == 1:
		copy(b, m.donorArg(i))
	case n == 2:
		// Many bugs need two arguments that are equal, or nearly so.
		if other := m.intn(len(m.args)); m.Signature[other] == kind {
			arg.PutBits(b, arg.Bits(m.args[other])+uint64(m.intn(3)-1))
		}
	case kind.Float():
		arg.PutFloat(b, m.mutateFloat(arg.FloatOf(b)))
	default:
		m.mutateInteger(b)
	}
}

// mutateInteger changes the little-endian integer in b.
func (m *Mutator) mutateInteger(b []byte) {
	x := arg.Bits(b)
	switch m.intn(8) {
	case 0, 1:
		x += uint64(1 + m.intn(1<<m.intn(6)))
	case 2:
		x -= uint64(1 + m.intn(1<<m.intn(6)))
	case 3:
		x ^= 1 << m.intn(8*len(b))
	case 4:
		x = pick(m, []uint64{-x, 2 * x, x / 2, 10 * x, x / 10})
	case 5:
		// Every magnitude is as likely.
		x = uint64(int64(m.Rand.Uint64()) >> (63 - m.intn(8*len(b))))
	default:
		x = m.edgeInteger(len(b))
	}
	arg.PutBits(b, x)
}

// edgeInteger returns a value at or next to a boundary, for an integer of the given width.
func (m *Mutator) edgeInteger(width int) uint64 {
	var x uint64
	switch n := m.intn(8); {
	case n < 2 && len(m.Integers) > 0:
		x = pick(m, m.Integers)
	case n < 4:
		x = 1 << (min(8*width, 8<<m.intn(4)) - m.intn(2)) // The ends of the integer types; 1<<64 is 0.
	case n < 5:
		x = 1 << m.intn(8*width)
	case n < 6:
		x = uint64(math.Pow10(m.intn(2*width + 3)))
	}
	if m.oneIn(2) {
		x += uint64(2*m.intn(2) - 1)
	}
	if m.oneIn(6) {
		x = -x
	}
	return x
}

func (m *Mutator) mutateFloat(x float64) float64 {
	switch m.intn(8) {
	case 0:
		return x + float64(m.intn(21)-10)
	case 1:
		return x * pick(m, []float64{-1, 2, 0.5, 10, 0.1, m.Rand.Float64()})
	case 2:
		return math.Nextafter(x, math.Inf(m.intn(2)-1))
	}
	return m.anyFloat()
}

func (m *Mutator) anyFloat() float64 {
	var x float64
	switch n := m.intn(8); {
	case n == 0:
		x = math.Float64frombits(m.Rand.Uint64())
	case n == 1:
		x = float64(m.intn(100_000)) / math.Pow10(m.intn(6))
	case n == 2:
		x = float64(int64(m.edgeInteger(8)))
	case n == 3 && len(m.Floats) > 0:
		// The compiler reports no comparison of floats, so the source's own constants stand in.
		x = pick(m, m.Floats)
	default:
		x = pick(m, edgeFloats)
	}
	if m.oneIn(3) {
		return -x
	}
	return x
}
