package fuzz

import (
	"math"
	"time"
	"unsafe"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Floating is any floating-point type.
type Floating interface{ ~float32 | ~float64 }

// Bool generates false and true, and shrinks to false.
func Bool() Gen[bool] {
	return Gen[bool]{func(t *T) bool { return t.source.Bool() }}
}

// Int generates the integers from lo to hi, inclusive. It favours the bounds,
// zero, and values at or next to earlier draws, and shrinks in the order 0, 1, -1, 2.
func Int[V Integer](lo, hi V) Gen[V] {
	if lo > hi {
		return invalid[V]("Int(%d, %d): the lower bound is above the upper", lo, hi)
	}
	return Gen[V]{func(t *T) V { return V(t.source.Int(uint64(lo), uint64(hi), ^V(0) < 0)) }}
}

// AnyInt generates every value of an integer type.
func AnyInt[V Integer]() Gen[V] {
	lo, hi := integerBounds(int(unsafe.Sizeof(V(0)))*8, ^V(0) < 0)
	return Int(V(lo), V(hi))
}

// integerBounds returns the limits of an integer type, in two's complement.
func integerBounds(bits int, signed bool) (lo, hi uint64) {
	hi = math.MaxUint64 >> (64 - bits)
	if signed {
		return ^(hi >> 1), hi >> 1
	}
	return 0, hi
}

// Float generates the numbers from lo to hi, inclusive: never NaN, and an
// infinity only if it is a bound. It shrinks towards small whole numbers.
func Float[V Floating](lo, hi V) Gen[V] {
	if lo > hi || math.IsNaN(float64(lo)) || math.IsNaN(float64(hi)) {
		return invalid[V]("Float(%v, %v): no number lies between the bounds", lo, hi)
	}
	return floats(min(lo, hi), max(lo, hi), false) // min and max put -0 below +0
}

// AnyFloat generates every value of a floating-point type, with NaN and the infinities.
func AnyFloat[V Floating]() Gen[V] { return floats(V(math.Inf(-1)), V(math.Inf(1)), true) }

func floats[V Floating](lo, hi V, nan bool) Gen[V] {
	return Gen[V]{func(t *T) V { return V(t.source.Float(float64(lo), float64(hi), nan, unsafe.Sizeof(lo) == 4)) }}
}

// Duration generates the durations from lo to hi, inclusive. Half of the random
// ones are whole seconds, if the bounds hold any.
func Duration(lo, hi time.Duration) Gen[time.Duration] {
	if lo > hi {
		return invalid[time.Duration]("Duration(%v, %v): the lower bound is above the upper", lo, hi)
	}
	return Gen[time.Duration]{func(t *T) time.Duration {
		return time.Duration(t.source.Round(int64(lo), int64(hi), int64(time.Second)))
	}}
}

// Time generates the instants from lo to hi, inclusive, in the location of lo.
// It favours midnights in UTC, and shrinks towards the start of 1970.
func Time(lo, hi time.Time) Gen[time.Time] {
	if lo.After(hi) {
		return invalid[time.Time]("Time(%v, %v): the lower bound is after the upper", lo, hi)
	}
	return Gen[time.Time]{func(t *T) time.Time {
		const day = 24 * 60 * 60
		second, first, last := t.source.Round(lo.Unix(), hi.Unix(), day), 0, int(time.Second-1)
		if second == lo.Unix() {
			first = lo.Nanosecond()
		}
		if second == hi.Unix() {
			last = hi.Nanosecond()
		}
		return time.Unix(second, t.source.Round(int64(first), int64(last), int64(time.Second))).In(lo.Location())
	}}
}
