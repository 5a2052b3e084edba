package httpfuzz

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A violation is one way in which a value breaks its schema. Only its text quotes the value.
type violation struct {
	field    string // the innermost property that the schema names, if any
	keyword  string
	text     string
	rounding bool // the value would pass in the arithmetic of a float64
}

// problemIn returns the problem of a violation in a place such as "the body". It is nil if v is.
func problemIn(place string, v *violation) *problem {
	if v == nil {
		return nil
	}
	return &problem{place + ": " + v.text, fmt.Sprintf("%s breaks %s", place, strings.TrimSuffix(v.keyword+" of "+v.field, " of "))}
}

// compare orders by the schema first, so that the same faults always have the same one ahead.
func (v violation) compare(w violation) int {
	return cmp.Or(cmp.Compare(v.field, w.field), cmp.Compare(v.keyword, w.keyword), cmp.Compare(v.text, w.text))
}

var propertyURL = regexp.MustCompile(`/properties/([^/]+)(/else)?$`)

func violations(err *jsonschema.ValidationError, field string) []violation {
	if m := propertyURL.FindStringSubmatch(err.SchemaURL); m != nil {
		field = unescapePath(m[1])
	}
	var causes [][]violation
	for _, cause := range err.Causes {
		causes = append(causes, violations(cause, field))
	}
	switch err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return slices.Concat(causes...)
	case *kind.AnyOf, *kind.OneOf:
		if causes != nil {
			return slices.MinFunc(causes, func(a, b []violation) int { return distance(a, field) - distance(b, field) })
		}
	}
	return []violation{describe(err, field)}
}

// distance ranks the alternatives of a field, to find the one that was meant. That of another type comes last.
func distance(violations []violation, field string) int {
	if violations[0].keyword == "type" && violations[0].field == field {
		return 1 << 16
	}
	return len(violations)
}

var english = message.NewPrinter(language.English)

func describe(err *jsonschema.ValidationError, field string) violation {
	v := violation{field: field, keyword: cmp.Or(strings.Join(err.ErrorKind.KeywordPath(), " "), "the schema"), text: err.ErrorKind.LocalizedString(english)}
	bound := func(got, want *big.Rat) string { // the library would round both
		return fmt.Sprintf("%s breaks %s: %s", decimal(got), v.keyword, decimal(want))
	}
	switch k := err.ErrorKind.(type) {
	case *kind.Required:
		v.field = k.Missing[0]
	case *kind.Format:
		if k.Want == uniqueFormat.Name {
			v.keyword, v.text = k.Want, k.Err.Error()
		}
	case *kind.MultipleOf:
		times, _ := new(big.Rat).Quo(k.Got, k.Want).Float64()
		v.text, v.rounding = bound(k.Got, k.Want), math.Abs(times) > 1e9 || math.Abs(times-math.Round(times)) < 1e-6
	case *kind.Minimum:
		v.text = bound(k.Got, k.Want)
	case *kind.Maximum:
		v.text = bound(k.Got, k.Want)
	case *kind.ExclusiveMinimum:
		v.text = bound(k.Got, k.Want)
	case *kind.ExclusiveMaximum:
		v.text = bound(k.Got, k.Want)
	}
	if strings.HasSuffix(err.SchemaURL, "/$defs/"+writeOnlyName) {
		v.keyword, v.text = "writeOnly", "the property is writeOnly"
	}
	if len(err.InstanceLocation) > 0 {
		v.text = fmt.Sprintf("at /%s: %s", strings.Join(err.InstanceLocation, "/"), v.text)
	}
	return v
}

func decimal(n *big.Rat) string {
	if n.IsInt() && n.Num().BitLen() <= 128 {
		return n.Num().String()
	}
	f, _ := n.Float64()
	return fmt.Sprint(f)
}
