package httpfuzz

import (
	"encoding/base64"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// drawScalar takes a value from the examples, from an earlier reply or from the schema.
// Only the first two know what exists in the service, so they get the most weight.
func (b *builder) drawScalar(t *fuzz.T, s slot) any {
	fresh := scalars(s.schema)
	known, reused := fresh, fresh
	if examples := s.allExamples(); len(examples) > 0 {
		known = fuzz.OneOf(examples...)
		reused = known
		if layout, ok := timeLayouts[s.schema.Format]; ok {
			fresh = fuzz.Either(fresh, near(known, layout))
		}
	}
	if !s.inPath && !identifierName.MatchString(s.name) {
		return fuzz.Either(known, fresh).Draw(t, s.name)
	}
	references := b.memory.find(s.name)
	if s.inPath {
		references = b.memory.findForPath(s.owner, s.name)
	}
	weight := 1
	if len(references) > 0 {
		if reused = boxed(fuzz.OneOf(references...)); len(s.allExamples()) == 0 {
			weight = 4 // nothing else can name what exists
		}
	}
	// The alternatives are always the same, so a choice keeps its meaning when shrinking deletes a request.
	return fuzz.Weighted(slices.Concat(times(3, fuzz.Weight(1, known)), times(6, fuzz.Weight(weight, reused)), times(1, fuzz.Weight(1, fresh)))...).Draw(t, s.name)
}

// near moves an example date by up to a month. A service's bounds on dates
// depend on its clock, so no schema states them.
func near(examples fuzz.Gen[any], layout string) fuzz.Gen[any] {
	return fuzz.Custom(func(t *fuzz.T) any {
		example := examples.Draw(t, "example")
		instant, err := time.Parse(layout, plainText(t, example))
		if err != nil {
			return example
		}
		return instant.AddDate(0, 0, fuzz.Int(-31, 31).Draw(t, "days")).Format(layout)
	})
}

func scalars(s *openapi3.Schema) fuzz.Gen[any] {
	switch typeOf(s) {
	case openapi3.TypeNull:
		return fuzz.OneOf[any](nil)
	case openapi3.TypeBoolean:
		return boxed(fuzz.Bool())
	case openapi3.TypeInteger:
		return boxed(integers(s))
	case openapi3.TypeNumber:
		return boxed(numbers(s))
	case openapi3.TypeString:
		return boxed(texts(s))
	}
	return anyJSON
}

// bounds returns the least and the greatest number that a schema allows.
func bounds(s *openapi3.Schema) (lo, hi float64) {
	return bound(s.Min, s.ExclusiveMin, -1), bound(s.Max, s.ExclusiveMax, +1)
}

// bound reads the limit on the side that sign points to, as OpenAPI 3.0 or 3.1 writes it.
func bound(limit *float64, exclusive openapi3.ExclusiveBound, sign float64) float64 {
	inwards := math.Inf(-int(sign))
	switch {
	case exclusive.Value != nil && (limit == nil || sign**exclusive.Value <= sign**limit):
		return math.Nextafter(*exclusive.Value, inwards)
	case limit == nil:
		return sign * math.MaxFloat64
	case exclusive.IsTrue():
		return math.Nextafter(*limit, inwards)
	}
	return *limit
}

// integerBounds narrows a schema's bounds to whole numbers that its format holds.
func integerBounds(s *openapi3.Schema) (lo, hi int64) {
	least, greatest := bounds(s)
	lo, hi = saturate(math.Ceil(least)), saturate(math.Floor(greatest))
	if s.Format == "int32" {
		lo, hi = max(lo, math.MinInt32), min(hi, math.MaxInt32)
	}
	return lo, max(lo, hi)
}

func saturate(f float64) int64 {
	switch {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	}
	return int64(f)
}

func integers(s *openapi3.Schema) fuzz.Gen[int64] {
	lo, hi := integerBounds(s)
	if s.MultipleOf == nil || *s.MultipleOf < 2 {
		return fuzz.Int(lo, hi)
	}
	step := saturate(*s.MultipleOf)
	first, last := lo/step, hi/step
	if first*step < lo {
		first++
	}
	if last*step > hi {
		last--
	}
	return fuzz.Map(fuzz.Int(first, max(first, last)), func(n int64) int64 { return n * step })
}

func numbers(s *openapi3.Schema) fuzz.Gen[float64] {
	lo, hi := bounds(s)
	if s.Format == "float" {
		lo, hi = max(lo, -math.MaxFloat32), min(hi, math.MaxFloat32)
	}
	if s.MultipleOf == nil || *s.MultipleOf <= 0 {
		return fuzz.Float(lo, max(lo, hi))
	}
	// A float64 keeps 15 digits. Rounding to them turns 3 × 0.1 into 0.3, and the multiples must fit in them.
	const digits, mostSteps = 15, 1e12
	step := *s.MultipleOf
	first, last := saturate(max(math.Ceil(lo/step), -mostSteps)), saturate(min(math.Floor(hi/step), mostSteps))
	return fuzz.Map(fuzz.Int(first, max(first, last)), func(n int64) float64 {
		multiple, _ := strconv.ParseFloat(strconv.FormatFloat(float64(n)*step, 'g', digits, 64), 64)
		return multiple
	})
}

// A string with no bound still gets past the 255 that so many columns hold. A
// bound further than mostLength is too large to send often.
const usualLength, mostLength = 300, 1024

var timeLayouts = map[string]string{"date": time.DateOnly, "date-time": time.RFC3339, "time": "15:04:05Z07:00"}

var formatPatterns = map[string]string{
	"uuid":     `[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`,
	"email":    `[a-z][a-z0-9+_-]{0,12}@example\.com`,
	"hostname": `[a-z]{1,12}\.invalid`,
	// A handler may well visit an address that it is given, so these belong to no real host.
	"uri":  `https://[a-z]{1,12}\.invalid(/[a-z0-9]{0,8}){0,3}`,
	"url":  `https://[a-z]{1,12}\.invalid(/[a-z0-9]{0,8}){0,3}`,
	"ipv4": `192\.0\.2\.[1-9][0-9]?`,
	"ipv6": `2001:db8::[0-9a-f]{1,4}`,
}

var instants = fuzz.Time(time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC))

func texts(s *openapi3.Schema) fuzz.Gen[string] {
	least, most := lengths(s.MinLength, s.MaxLength, usualLength, mostLength)
	switch {
	case timeLayouts[s.Format] != "":
		return fuzz.Map(instants, func(t time.Time) string { return t.Format(timeLayouts[s.Format]) })
	case s.Pattern != "":
		return fitting(goPattern(s.Pattern), least, most)
	case formatPatterns[s.Format] != "":
		return fitting(`^`+formatPatterns[s.Format]+`$`, least, most)
	case s.Format == "byte":
		return fuzz.Map(fuzz.Bytes((least+3)/4*3, max(most/4, (least+3)/4)*3), base64.StdEncoding.EncodeToString)
	}
	return fuzz.String(least, most)
}

var unicodeEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)

// goPattern rewrites the one escape of ECMAScript that validation accepts and package regexp does not.
func goPattern(pattern string) string { return unicodeEscape.ReplaceAllString(pattern, `\x{$1}`) }
