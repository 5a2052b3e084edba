package httpfuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// ownFormats are those that the validator lacks. Each passes a value of another type.
var ownFormats = []*jsonschema.Format{integerFormat(32), integerFormat(64), byteFormat, uniqueFormat}

func integerFormat(bits int) *jsonschema.Format {
	return &jsonschema.Format{Name: fmt.Sprint("int", bits), Validate: func(v any) error {
		number, _ := v.(json.Number)
		if _, err := strconv.ParseInt(lowestTerms(number), 10, bits); errors.Is(err, strconv.ErrRange) {
			return fmt.Errorf("it does not fit in %d bits", bits)
		}
		return nil
	}}
}

// lowestTerms returns the same text for all ways to write a number: an integer, or a fraction.
func lowestTerms(number json.Number) string {
	text := string(number)
	if text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		return text
	}
	if n, ok := new(big.Rat).SetString(text); ok {
		return n.RatString()
	}
	return text
}

var base64Text = regexp.MustCompile(openapi3.FormatOfStringByte)

var byteFormat = &jsonschema.Format{Name: "byte", Validate: func(v any) error {
	if text, ok := v.(string); ok && !base64Text.MatchString(text) {
		return errors.New("it is not base64")
	}
	return nil
}}

// uniqueFormat does the work of the keyword, for which the validator would parse each pair of numbers.
var uniqueFormat = &jsonschema.Format{Name: "uniqueItems", Validate: func(v any) error {
	items, _ := v.([]any)
	seen := make(map[string]int, len(items))
	for i, item := range items {
		key := identityOf(item)
		if first, ok := seen[key]; ok {
			return fmt.Errorf("items %d and %d are equal", first, i)
		}
		seen[key] = i
	}
	return nil
}}

// identityOf returns the same text for two JSON values only if they are equal.
func identityOf(value any) string {
	var parts []string
	switch value := value.(type) {
	case json.Number:
		return lowestTerms(value)
	case []any:
		for _, element := range value {
			parts = append(parts, identityOf(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, strconv.Quote(name)+identityOf(value[name]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprintf("%#v", value)
}
