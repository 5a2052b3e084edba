package choice

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

func (c *Choice) floatBounds() (lo, hi float64) {
	return math.Float64frombits(c.Lo), math.Float64frombits(c.Hi)
}

// SetFloat gives a Float the value v, rounded to its precision.
func (c *Choice) SetFloat(v float64) {
	if c.Narrow {
		v = float64(float32(v))
	}
	c.N = math.Float64bits(v)
}

func (c *Choice) floatOrigin() float64 {
	lo, hi := c.floatBounds()
	return min(max(0, lo), hi)
}

// allowsFloat compares through min and max, which put -0 below +0.
func (c *Choice) allowsFloat(v float64) bool {
	if math.IsNaN(v) {
		return c.NaN
	}
	lo, hi := c.floatBounds()
	return math.Float64bits(min(max(v, lo), hi)) == math.Float64bits(v)
}

// interpolate gives a Float the value that lies the given share of the way through its bounds.
func (c *Choice) interpolate(share float64) {
	lo, hi := c.floatBounds()
	limit := c.largestFloat()
	from, to := min(max(lo, -limit), limit), min(max(hi, -limit), limit)
	// The conversions forbid a fused multiply-add, so that a saved case means the same on every processor.
	c.SetFloat(min(max(float64(from*(1-share))+float64(to*share), lo), hi))
}

func (c *Choice) largestFloat() float64 {
	if c.Narrow {
		return math.MaxFloat32
	}
	return math.MaxFloat64
}

// compareFloat puts the origin first, then whole numbers, fractions by their
// digits, infinities and NaN. Within each, smaller is simpler, and then positive.
func (c *Choice) compareFloat(d *Choice) int {
	x, y := math.Float64frombits(c.N), math.Float64frombits(d.N)
	return cmp.Or(
		cmp.Compare(c.floatClass(x), d.floatClass(y)),
		cmp.Compare(math.Abs(x), math.Abs(y)),
		cmp.Compare(c.N, d.N))
}

func (c *Choice) floatClass(v float64) int {
	switch {
	case math.IsNaN(v):
		return math.MaxInt
	case v == c.floatOrigin():
		return -1
	case math.IsInf(v, 0):
		return math.MaxInt - 1
	case v == math.Trunc(v):
		return 0
	}
	width := 64
	if c.Narrow {
		width = 32
	}
	return strings.IndexByte(strconv.FormatFloat(math.Abs(v), 'e', -1, width), 'e')
}
