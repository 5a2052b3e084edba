package promote

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

const (
	// lineLength is how many bytes of a text stand on one line, and the longest unit that is looked for in it.
	lineLength = 64
	// minRepeated is the length from which a call of strings.Repeat is shorter than what it stands for.
	minRepeated = 32
	// maxPieces bounds the operands of one sum, over which the compiler's time grows faster than they do.
	maxPieces = 500
)

// expression returns Go source with a value's exact bits and type. It may name packages math and strings.
// Spelled is the type as the fuzz function spells it, which tells a rune from an int32 and a byte from a uint8.
func expression(v corpus.Value, spelled string) string {
	line := v.String()
	_, operand, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
	switch v.Type() {
	case "string":
		return text(as[string](v))
	case "[]byte":
		return "[]byte(" + text(string(as[[]byte](v))) + ")"
	case "bool", "int":
		return operand
	case "int32":
		if r := as[int32](v); spelled != "rune" || !utf8.ValidRune(r) {
			return fmt.Sprintf("%s(%d)", spelled, r)
		}
		return operand
	case "uint8":
		if b := as[uint8](v); spelled != "byte" || b >= utf8.RuneSelf {
			return fmt.Sprintf("%s(%d)", spelled, b)
		}
	case "float32":
		return float[float32](v)
	case "float64":
		return float[float64](v)
	}
	return line
}

func as[T corpus.Arg](v corpus.Value) T {
	x, _ := corpus.As[T](v)
	return x
}

func float[T float32 | float64](v corpus.Value) string {
	if line := v.String(); strings.HasPrefix(line, "math.") {
		return line // It is a NaN with bits of its own.
	}
	return literal.Of(as[T](v), "").Text
}

// text returns an expression for a string. Long runs become calls of strings.Repeat, and a long sum has a line for
// each operand.
func text(s string) string {
	var pieces []string
	least, width := max(minRepeated, len(s)/maxPieces), max(lineLength, len(s)/maxPieces)
	start := 0
	flush := func(end int) {
		if end > start {
			pieces = append(pieces, strconv.Quote(s[start:end]))
		}
		start = end
	}
	for i := 0; i < len(s); {
		if unit, count := repeatedPrefix(s[i:], least); count > 0 {
			flush(i)
			pieces = append(pieces, fmt.Sprintf("strings.Repeat(%q, %d)", unit, count))
			i += len(unit) * count
			start = i
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		if i += size; i-start >= width {
			flush(i)
		}
	}
	flush(len(s))
	switch sum := strings.Join(pieces, " + "); {
	case sum == "":
		return `""`
	case len(sum) <= lineLength:
		return sum
	}
	return strings.Join(pieces, " +\n")
}

// repeatedPrefix returns the shortest unit that s starts with three times or more, over at least the given length, and how often.
func repeatedPrefix(s string, least int) (unit string, count int) {
	for size := 1; size <= lineLength; size++ {
		if length := max(least, 3*size); length <= len(s) && s[:length-size] == s[size:length] {
			for rest, ok := s, true; ok; count++ {
				rest, ok = strings.CutPrefix(rest, s[:size])
			}
			return s[:size], count - 1
		}
	}
	return "", 0
}
