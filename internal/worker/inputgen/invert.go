package inputgen

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

const (
	// maxProbed bounds the bytes of an input that is probed, at one run each.
	maxProbed = 256
	// maxSources bounds the bytes that an operand is taken to depend on.
	maxSources = 16
)

// A flip inverts some bits of one byte of an argument.
type flip struct {
	arg, at int
	mask    byte
}

// An inversion satisfies a comparison whose operand is computed from the input, and so does not occur in it.
//
// Adding, multiplying, shifting and masking let each bit of a field change one bit of the result, and perhaps higher
// ones. So it finds the bytes that matter, then the lowest bit that each of their bits changes, and then sets the
// result's bits from the lowest up.
type inversion struct {
	goal    trace.IntCompare // as the input in focus makes it, with the constant in A
	offers  int
	probes  []flip // that have yet to run
	sources int
	flipFor [64]flip // each bit of the operand

	setting bool   // the probes are over
	kept    []flip // that have set a bit
	value   uint64 // with those
	last    flip
	running bool
}

// offerGoal makes a comparison that no swap can satisfy a candidate for the inversion, at ever longer intervals.
func (m *Mutator) offerGoal(c trace.IntCompare, key uint64) {
	sightings := m.attempts(mix(key, 1))
	if *sightings == satisfied || !m.IsUsers(c.PC) {
		return
	}
	*sightings++
	if v := &m.inversion; *sightings == 1 || *sightings%32 == 4 {
		if v.offers++; m.oneIn(v.offers) {
			v.goal = c
		}
	}
}

func (m *Mutator) planProbes(size int) {
	v := &m.inversion
	if v.offers == 0 || size > maxProbed {
		return
	}
	v.value = v.goal.B
	for i, in := range m.parent {
		for at, b := range in {
			if v.probes = append(v.probes, flip{i, at, 0xff}); isDigit(b) {
				v.probes = append(v.probes, flip{i, at, 1}) // It stays a digit.
			}
		}
	}
}

// invert makes the next mutant of the inversion, if there is one.
func (m *Mutator) invert() bool {
	v := &m.inversion
	if n := len(v.probes); n > 0 {
		v.last, v.probes = v.probes[n-1], v.probes[:n-1]
	} else if wrong := v.value ^ v.goal.A; v.sources > 0 && wrong != 0 && v.flipFor[bits.TrailingZeros64(wrong)].mask != 0 {
		v.last, v.setting = v.flipFor[bits.TrailingZeros64(wrong)], true
	} else {
		return false
	}
	m.restore()
	for _, f := range append(v.kept, v.last) {
		m.args[f.arg][f.at] ^= f.mask
	}
	v.running = true
	return true
}

// observeFlip takes the log of that mutant.
func (m *Mutator) observeFlip(log trace.Log) {
	v := &m.inversion
	value := v.value
	for _, c := range log.Ints {
		if c.Site == v.goal.Site && c.A == v.goal.A {
			if value = c.B; value == c.A {
				break
			}
		}
	}
	lowest := bits.TrailingZeros64(value ^ v.value)
	switch v.running = false; {
	case v.setting && lowest == bits.TrailingZeros64(v.value^v.goal.A):
		v.kept, v.value = append(v.kept, v.last), value
	case v.setting:
		v.sources = 0
	case value == v.value:
	case v.last.mask != 0xff:
		if v.flipFor[lowest] = v.last; v.last.mask == 1 && m.Signature[v.last.arg].Width() == 0 {
			m.planNumeral(v.last, value)
		}
	case v.sources < maxSources:
		v.sources++
		for bit := range 8 {
			v.probes = append(v.probes, flip{v.last.arg, v.last.at, 1 << bit})
		}
	}
}

// planNumeral plans the number that would satisfy the goal, if the operand is linear in the one whose digit was flipped.
func (m *Mutator) planNumeral(f flip, value uint64) {
	in, goal := m.parent[f.arg], m.inversion.goal
	from, to := runAt(in, f.at, isDigit)
	before, err := strconv.ParseInt(string(in[from:to]), 10, 64)
	after, _ := strconv.ParseInt(string(m.args[f.arg][from:to]), 10, 64)
	if err != nil || !isDigit(in[f.at]) {
		return
	}
	signed := func(x uint64) float64 { return float64(arg.SignExtend(x, int(goal.Width))) }
	steps := math.Round(signed(goal.A-goal.B) / signed(value-goal.B) * float64(after-before))
	p := &m.compares.plan
	p.edits = append(p.edits, edit{arg: f.arg, from: from, to: to, with: strconv.AppendInt(nil, before+int64(steps), 10)})
}
