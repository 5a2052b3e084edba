package testrun

import (
	"encoding/json"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
)

// Reading returns what the meter of a test binary printed, or nil.
func (r Result) Reading() *meter.Reading { return marked[meter.Reading](r.Output, meter.Mark) }

// Difference returns the one that a comparison of two revisions printed, or nil.
func Difference(output string) *compare.Difference {
	return marked[compare.Difference](output, compare.Mark)
}

// marked returns the JSON value after the first mark in an output, or nil.
func marked[T any](output, mark string) *T {
	value := new(T)
	if _, text, ok := strings.Cut(output, mark); !ok || json.NewDecoder(strings.NewReader(text)).Decode(value) != nil {
		return nil
	}
	return value
}
