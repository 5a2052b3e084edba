package httpfuzz

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// spoil sometimes gives one value a flaw. With two, the check that refuses the first would hide the second.
func (b *builder) spoil(t *fuzz.T) {
	if len(b.nodes) == 0 || !sometimes.Draw(t, "flawed") {
		return
	}
	n := fuzz.OneOf(b.nodes...).Draw(t, "place")
	if !n.inPath && sometimes.Draw(t, "absent") {
		n.absent = true
		return
	}
	flaws := wrongTypes
	if outside := n.justOutside(); len(outside) > 0 {
		flaws = fuzz.Either(flaws, fuzz.OneOf(outside...))
	}
	n.value, n.members, n.elements = flaws.Draw(t, "flaw"), nil, nil
}

// wrongTypes starts with the mistakes that clients really make. Now and then one happens to be of the right type.
var wrongTypes = fuzz.Either(fuzz.OneOf[any](nil, "1", 1, true, []any{}, map[string]any{}), anyJSON)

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
		for _, v := range []float64{math.Nextafter(lo, math.Inf(-1)), math.Nextafter(hi, math.Inf(1))} {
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

func wrongLengths(lower uint64, upper *uint64) (lengths []int) {
	if lower > 0 {
		lengths = append(lengths, int(lower-1))
	}
	if upper != nil && *upper < maxOversize {
		lengths = append(lengths, int(*upper+1))
	}
	return lengths
}
