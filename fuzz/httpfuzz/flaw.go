package httpfuzz

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// addFlaw sometimes makes one value invalid. With two flaws, the check that refuses the first would hide the second.
func (b *builder) addFlaw(t *fuzz.T) {
	if len(b.nodes) == 0 || !sometimes.Draw(t, "flawed") {
		return
	}
	var places []fuzz.Alternative[*node]
	for _, n := range b.nodes {
		places = append(places, fuzz.Weight(n.flawWeight(), fuzz.OneOf(n)))
	}
	n := fuzz.Weighted(places...).Draw(t, "place")
	if !n.inPath && sometimes.Draw(t, "absent") {
		n.absent = true
		return
	}
	flaws := wrongValues(n.otherFlaws())
	if outside := n.justOutside(); len(outside) > 0 {
		flaws = fuzz.Weighted(fuzz.Weight(3, flaws), fuzz.Weight(len(outside), fuzz.OneOf(outside...)))
	}
	n.value, n.members, n.elements = flaws.Draw(t, "flaw"), nil, nil
}

// flawWeight favours a value with rules beyond its type. A decoder checks types, but rules are checked by hand.
func (n *node) flawWeight() int {
	s := n.schema
	if s.Min != nil || s.Max != nil || s.ExclusiveMin.IsSet() || s.ExclusiveMax.IsSet() ||
		s.MinLength+s.MinItems > 0 || s.MaxLength != nil || s.MaxItems != nil || len(n.otherFlaws()) > 0 {
		return 6
	}
	return 1
}

// wrongValues starts with the wrong types that clients really send, of which now and then one happens to be right.
// A saved case holds a place in this list, so a new kind of flaw belongs at its end.
func wrongValues(others []any) fuzz.Gen[any] {
	var listed []fuzz.Alternative[any]
	for _, value := range []any{nil, "1", 1, true, []any{}, object{}} {
		listed = append(listed, fuzz.Weight(1, fuzz.OneOf(value)))
	}
	for _, value := range others {
		listed = append(listed, fuzz.Weight(12, fuzz.OneOf(value)))
	}
	return fuzz.Weighted(fuzz.Weight(3+6*len(others), fuzz.Weighted(listed...)), fuzz.Weight(1, anyJSON))
}

// otherFlaws returns values of the right type that break a rule other than a bound, and a negative
// number where none is allowed: a handler that takes zero for a missing value refuses the one just outside.
func (n *node) otherFlaws() (values []any) {
	s := n.schema
	if lo, _ := bounds(s); lo >= 0 {
		values = append(values, -1)
	}
	switch value, _ := n.json(); value := value.(type) {
	case string:
		if runes := []rune(value); len(runes) > 0 && !isReference(value) && (s.Pattern != "" || s.Format != "" || len(s.Enum) > 0) {
			values = append(values, string(runes[:len(runes)-1])+"!")
		}
	case int64:
		if s.MultipleOf != nil {
			values = append(values, value^1)
		}
	case float64:
		if s.MultipleOf != nil {
			values = append(values, value+*s.MultipleOf/2)
		} else if len(s.Enum) > 0 {
			values = append(values, value+1)
		}
	case []any:
		if s.UniqueItems && len(value) > 0 {
			values = append(values, slices.Repeat(value[:1], max(2, len(value))))
		}
	case object:
		if allowed := s.AdditionalProperties.Has; allowed != nil && !*allowed {
			extended := maps.Clone(value)
			extended["unlisted"] = 1
			values = append(values, extended)
		}
	}
	return values
}

// maxOversize is the longest string or array that is made just to pass a limit.
const maxOversize = 1 << 16

// justOutside returns the values that miss the schema by the least.
func (n *node) justOutside() (values []any) {
	s := n.schema
	switch typeOf(s) {
	case openapi3.TypeInteger:
		lo, hi := integerBounds(s)
		one := big.NewInt(1)
		return []any{new(big.Int).Sub(big.NewInt(lo), one), new(big.Int).Add(big.NewInt(hi), one), 0.5}
	case openapi3.TypeNumber:
		lo, hi := bounds(s)
		for _, v := range []float64{step(s, lo, math.Inf(-1)), step(s, hi, math.Inf(1))} {
			if !math.IsInf(v, 0) {
				values = append(values, v)
			}
		}
	case openapi3.TypeString:
		values = append(values, "")
		for _, length := range wrongLengths(s.MinLength, s.MaxLength) {
			values = append(values, strings.Repeat("a", length))
		}
		if s.Format == "date" {
			values = append(values, "2025-02-29")
		}
	case openapi3.TypeArray:
		var element any
		if len(n.elements) > 0 {
			element, _ = n.elements[0].json()
		}
		for _, length := range wrongLengths(s.MinItems, s.MaxItems) {
			values = append(values, slices.Repeat([]any{element}, length))
		}
	}
	return values
}

// step returns the next number that a handler can tell from a bound, in the schema's format.
func step(s *openapi3.Schema, bound, towards float64) float64 {
	if s.Format == "float" && math.Abs(bound) < math.MaxFloat32 {
		return float64(math.Nextafter32(float32(bound), float32(towards)))
	}
	return math.Nextafter(bound, towards)
}

func wrongLengths(lower uint64, upper *uint64) (lengths []int) {
	if lower > 0 {
		lengths = append(lengths, int(lower-1))
	}
	if upper != nil && *upper < maxOversize {
		lengths = append(lengths, int(*upper+1))
	}
	return lengths
}
