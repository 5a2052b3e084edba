// Package shrink makes failing inputs simpler.
//
// Every function takes a value that is known to fail and a predicate, ok, that
// reports whether a candidate still fails. A candidate is always simpler than
// the last value accepted, and the result is that last value. A call of ok may
// cost the start of a process, so the searches are frugal rather than complete.
// To stop one early, return false from then on.
package shrink

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Uint moves v towards zero. It finds the threshold of a predicate that has
// one, and gives up on a magic number after about a dozen calls.
func Uint(v uint64, ok func(uint64) bool) uint64 {
	refused := map[uint64]bool{}
	try := func(c uint64) bool {
		if c >= v || refused[c] {
			return c == v
		}
		if !ok(c) {
			refused[c] = true
			return false
		}
		v = c
		return true
	}
	if try(0) || try(1) || try(2) {
		return v
	}

	// Find the right magnitude first: that takes six calls, not sixty.
	start := v
	bisect(uint64(bits.Len64(v))-1, func(shift uint64) bool { return try(start >> shift) })
	// A failure that depends on a flag or a remainder survives the loss of its leading digits.
	_ = try(v%10) || try(v%(1<<8)) || try(v%(1<<16)) || try(v%(1<<32))

	// Steps of two serve the predicates that depend on parity.
	for _, step := range []uint64{1, 2} {
		if v > step && try(v-step) {
			start := v
			bisect(start/step+1, func(n uint64) bool { return try(start - n*step) })
			break
		}
	}
	return v
}

// bisect searches for the largest n below limit that ok accepts, given that it accepts zero.
func bisect(limit uint64, ok func(uint64) bool) {
	for good := uint64(0); good+1 < limit; {
		if mid := good + (limit-good)/2; ok(mid) {
			good = mid
		} else {
			limit = mid
		}
	}
}

// Int moves v down the order 0, 1, -1, 2, -2 and so on.
func Int(v int64, ok func(int64) bool) int64 {
	if v < 0 {
		v = -int64(Uint(-uint64(v), func(m uint64) bool { return ok(-int64(m)) }))
		if v == 0 || v == math.MinInt64 || !ok(-v) {
			return v
		}
		v = -v
	}
	v = int64(Uint(uint64(v), func(m uint64) bool { return ok(int64(m)) }))
	if v > 1 && ok(1-v) {
		return Int(1-v, ok)
	}
	return v
}

// Float makes v finite, positive, whole, short in decimal and small, as far as ok allows.
func Float(v float64, ok func(float64) bool) float64 {
	try := func(c float64) bool {
		if math.Float64bits(c) == math.Float64bits(v) {
			return true
		}
		if !ok(c) {
			return false
		}
		v = c
		return true
	}
	if try(0) {
		return v
	}
	if math.IsNaN(v) && !try(1) && !try(math.Inf(1)) {
		return v
	}
	try(math.Abs(v))
	if math.IsInf(v, 0) && !try(math.Copysign(math.MaxFloat64, v)) {
		return v
	}
	if v == 0 || try(math.Copysign(1, v)) {
		return v
	}

	const exact = 1 << 53 // every whole number up to here is a float64
	if math.Abs(v) > exact && !try(math.Copysign(exact, v)) {
		frac, exp := math.Frexp(v)
		Uint(uint64(exp), func(e uint64) bool { return try(math.Ldexp(frac, int(e))) })
		shortenDecimal(v, try)
		return v
	}
	sign := math.Copysign(1, v)
	if try(sign*math.Floor(math.Abs(v))) || try(sign*math.Ceil(math.Abs(v))) {
		Uint(uint64(math.Abs(v)), func(m uint64) bool { return try(sign * float64(m)) })
		return v
	}
	whole, frac := math.Modf(math.Abs(v))
	if try(sign * (whole + 0.5)) {
		frac = 0.5
	}
	Uint(uint64(whole), func(m uint64) bool { return try(sign * (float64(m) + frac)) })
	shortenDecimal(v, try)
	return v
}

// shortenDecimal offers v rounded to one significant digit, then two, until ok accepts.
func shortenDecimal(v float64, ok func(float64) bool) {
	const digits = 17 // enough for every float64
	for precision := range digits {
		rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', precision, 64), 64)
		if err == nil && ok(rounded) {
			return
		}
	}
}

// Slice deletes elements of s: all of them, then runs from long to short, until
// no single element can go. It does not modify s, and ok may keep its argument.
func Slice[E any](s []E, ok func([]E) bool) []E {
	if len(s) == 0 || ok([]E{}) {
		return s[:0:0]
	}
	for run := len(s) / 2; run > 0; {
		before := len(s)
		// From the end, so that a deletion does not move the runs still to be tried.
		for end := len(s); end > 0; end -= run {
			if c := slices.Concat(s[:max(end-run, 0)], s[end:]); len(c) > 0 && ok(c) {
				s = c
			}
		}
		if run > 1 || len(s) == before {
			run = min(run/2, len(s))
		}
	}
	return s
}
