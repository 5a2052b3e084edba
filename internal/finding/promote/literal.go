package promote

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// expression returns Go source with a value's exact bits and type. It may name packages math and strings.
// Spelled is the type as the fuzz function spells it, which tells a rune from an int32 and a byte from a uint8.
func expression(v corpus.Value, spelled string) string {
	line := v.String()
	_, operand, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
	switch v.Type() {
	case "string":
		return gosrc.StringExpr(as[string](v))
	case "[]byte":
		return "[]byte(" + gosrc.StringExpr(string(as[[]byte](v))) + ")"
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
