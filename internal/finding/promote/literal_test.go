package promote

import (
	"math"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

func TestExpression(t *testing.T) {
	for _, c := range []struct {
		value         corpus.Value
		spelled, want string
	}{
		{corpus.ValueOf(true), "bool", "true"},
		{corpus.ValueOf(-3), "int", "-3"},
		{corpus.ValueOf(int8(-128)), "int8", "int8(-128)"},
		{corpus.ValueOf(uint64(math.MaxUint64)), "uint64", "uint64(18446744073709551615)"},
		{corpus.ValueOf('é'), "rune", "'é'"},
		{corpus.ValueOf('\x1b'), "rune", `'\x1b'`},
		{corpus.ValueOf('('), "int32", "int32(40)"},
		{corpus.ValueOf(rune(0xd800)), "rune", "rune(55296)"},
		{corpus.ValueOf(byte(')')), "byte", "byte(')')"},
		{corpus.ValueOf(byte(200)), "byte", "byte(200)"},
		{corpus.ValueOf(byte(1)), "uint8", "uint8(1)"},
		{corpus.ValueOf(2.0), "float64", "2.0"},
		{corpus.ValueOf(math.NaN()), "float64", "math.NaN()"},
		{corpus.ValueOf(math.Float64frombits(0xfff8000000000002)), "float64", "math.Float64frombits(0xfff8000000000002)"},
		{corpus.ValueOf(math.Inf(-1)), "float64", "math.Inf(-1)"},
		{corpus.ValueOf(math.Copysign(0, -1)), "float64", "math.Copysign(0, -1)"},
		{corpus.ValueOf(float32(0.1)), "float32", "float32(0.1)"},
		{corpus.ValueOf(float32(math.Inf(1))), "float32", "float32(math.Inf(1))"},
		{corpus.ValueOf(""), "string", `""`},
		{corpus.ValueOf("\"\n\ufeff\u202e"), "string", `"\"\n\ufeff\u202e"`},
		{corpus.ValueOf([]byte{0, 0xff}), "[]byte", `[]byte("\x00\xff")`},
		{corpus.ValueOf("x" + strings.Repeat("[{", 5000) + "y"), "string", `"x" + strings.Repeat("[{", 5000) + "y"`},
	} {
		if got := expression(c.value, c.spelled); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestQualifyLeavesTextAlone(t *testing.T) {
	im := &imports{source: &source{}, specs: map[importSpec]bool{{".", "math"}: true, {"str", "strings"}: true}}
	got := im.qualify(`f(strings.Repeat("strings.", 2), math.Pi, x.math.Pi) // math.Pi`, "math", "strings", "time")
	if want := `f(str.Repeat("strings.", 2), Pi, x.math.Pi) // math.Pi`; got != want || len(im.specs) != 2 {
		t.Errorf("got %s with %v, want %s and no new import", got, im.specs, want)
	}
}
