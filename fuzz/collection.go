package fuzz

import "slices"

// Slice generates slices of minLen to maxLen values of g. They are never nil.
func Slice[V any](g Gen[V], minLen, maxLen int) Gen[[]V] {
	if bad, ok := checkLengths[[]V]("Slice", minLen, maxLen); !ok {
		return bad
	}
	return Gen[[]V]{func(t *T) []V {
		values := make([]V, 0, minLen)
		for elements := t.source.Repeat(minLen, maxLen); elements.More(); {
			values = append(values, g.generate(t))
		}
		return slices.Clip(values) // spare capacity would hide a read past the end
	}}
}

// Distinct generates slices of minLen to maxLen different values of g.
func Distinct[V comparable](g Gen[V], minLen, maxLen int) Gen[[]V] {
	return DistinctBy(g, minLen, maxLen, func(v V) V { return v })
}

// DistinctBy generates slices of minLen to maxLen values of g with different keys.
func DistinctBy[V any, K comparable](g Gen[V], minLen, maxLen int, key func(V) K) Gen[[]V] {
	if bad, ok := checkLengths[[]V]("Distinct", minLen, maxLen); !ok {
		return bad
	}
	return Gen[[]V]{func(t *T) []V {
		values := make([]V, 0, minLen)
		distinct(t, g, minLen, maxLen, key, func(v V) { values = append(values, v) })
		return slices.Clip(values)
	}}
}

// MapOf generates maps of minLen to maxLen entries. They are never nil.
func MapOf[K comparable, V any](keys Gen[K], values Gen[V], minLen, maxLen int) Gen[map[K]V] {
	if bad, ok := checkLengths[map[K]V]("MapOf", minLen, maxLen); !ok {
		return bad
	}
	return Gen[map[K]V]{func(t *T) map[K]V {
		m := map[K]V{}
		distinct(t, keys, minLen, maxLen, func(k K) K { return k }, func(k K) { m[k] = values.generate(t) })
		return m
	}}
}

// distinct calls add with each element of a collection, which ends early if g has no new keys left.
func distinct[V any, K comparable](t *T, g Gen[V], minLen, maxLen int, key func(V) K, add func(V)) {
	seen := map[K]bool{}
	for elements := t.source.Repeat(minLen, maxLen); elements.More(); {
		v, ok := g.attempt(t, elements.Attempt(), func(v V) bool { return !seen[key(v)] })
		if !ok {
			if !elements.Stop() {
				t.discard(newEvent("a generator with too few distinct values"))
			}
			return
		}
		seen[key(v)] = true
		add(v)
	}
}

// Pointer generates nil, and pointers to values of g.
func Pointer[V any](g Gen[V]) Gen[*V] {
	return Gen[*V]{func(t *T) *V {
		if !t.descend(true) {
			return nil
		}
		v := g.generate(t)
		return &v
	}}
}

// Permutation generates copies of values in every order. It shrinks towards the given order.
func Permutation[V any](values []V) Gen[[]V] {
	return Gen[[]V]{func(t *T) []V {
		shuffled := slices.Clip(slices.Clone(values))
		for i := range len(shuffled) - 1 {
			j := i + int(t.source.Int(0, uint64(len(shuffled)-1-i), false))
			shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
		}
		return shuffled
	}}
}
