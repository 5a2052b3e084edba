package corpus_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

const header = "go test fuzz v1\n"

// written holds lines that Go writes in just this way.
var written = map[string]corpus.Value{
	`[]byte("")`:                       {},
	`[]byte("a\x00\xff\n\"é\u202e")`:   corpus.ValueOf([]byte("a\x00\xff\n\"é\u202e")),
	`string("\x1b[0m")`:                corpus.ValueOf("\x1b[0m"),
	`bool(true)`:                       corpus.ValueOf(true),
	`bool(false)`:                      corpus.ValueOf(false),
	`int(-3)`:                          corpus.ValueOf(-3),
	`int8(-128)`:                       corpus.ValueOf[int8](math.MinInt8),
	`int16(32767)`:                     corpus.ValueOf[int16](math.MaxInt16),
	`int64(-9223372036854775808)`:      corpus.ValueOf[int64](math.MinInt64),
	`uint(7)`:                          corpus.ValueOf[uint](7),
	`uint16(65535)`:                    corpus.ValueOf[uint16](math.MaxUint16),
	`uint32(4294967295)`:               corpus.ValueOf[uint32](math.MaxUint32),
	`uint64(18446744073709551615)`:     corpus.ValueOf[uint64](math.MaxUint64),
	`byte('a')`:                        corpus.ValueOf[byte]('a'),
	`byte('ÿ')`:                        corpus.ValueOf[byte](0xff),
	`byte('\x00')`:                     corpus.ValueOf[byte](0),
	`rune('\'')`:                       corpus.ValueOf('\''),
	`int32(-1)`:                        corpus.ValueOf[rune](-1),
	`int32(55296)`:                     corpus.ValueOf[rune](0xd800),
	`float32(0.1)`:                     corpus.ValueOf[float32](0.1),
	`float32(NaN)`:                     corpus.ValueOf(float32(math.NaN())),
	`float64(1e+100)`:                  corpus.ValueOf(1e100),
	`float64(-0)`:                      corpus.ValueOf(math.Copysign(0, -1)),
	`float64(NaN)`:                     corpus.ValueOf(math.NaN()),
	`float64(+Inf)`:                    corpus.ValueOf(math.Inf(1)),
	`float64(-Inf)`:                    corpus.ValueOf(math.Inf(-1)),
	`math.Float32frombits(0x7f800001)`: corpus.ValueOf(math.Float32frombits(0x7f800001)), // signalling
	`math.Float64frombits(0xfff8000000000000)`: corpus.ValueOf(math.Float64frombits(0xfff8000000000000)),
}

// tolerated holds what Go reads but does not write.
var tolerated = map[string]corpus.Value{
	"[]byte(`a\\n`)":         corpus.ValueOf([]byte(`a\n`)),
	"string(`a`)":            corpus.ValueOf("a"),
	"int(0x10)":              corpus.ValueOf(16),
	"int(0b11)":              corpus.ValueOf(3),
	"int(0o17)":              corpus.ValueOf(15),
	"int(017)":               corpus.ValueOf(15),
	"int(1_000)":             corpus.ValueOf(1000),
	"byte(65)":               corpus.ValueOf[byte](65),
	"uint8(65)":              corpus.ValueOf[byte](65),
	`byte('\xff')`:           corpus.ValueOf[byte](0xff),
	"rune(-1)":               corpus.ValueOf[rune](-1),
	"int32(97)":              corpus.ValueOf('a'),
	"float64(1e3)":           corpus.ValueOf(1000.0),
	"float64(7)":             corpus.ValueOf(7.0),
	"float32(0x1p-2)":        corpus.ValueOf[float32](0.25),
	"int(1) // a comment":    corpus.ValueOf(1),
	"\n\n  int( 1 )\t\r\n\n": corpus.ValueOf(1),
}

// refused holds lines that Go does not read, by the type that each comes closest to.
var refused = map[string][]string{
	"[]byte":  {`[]uint8("a")`, `[]byte{1}`, `[]byte(nil)`, `[]byte("a"+"b")`, `[1]byte("a")`, `[]byte('a')`},
	"string":  {`"a"`, `string("a", "b")`, `string()`, `string(-"a")`, `string("a`, `// a comment`},
	"bool":    {`bool(1)`, `bool(True)`, `bool(!true)`},
	"int":     {`int(+5)`, `int('a')`, `int(9223372036854775808)`, `int(1.5)`, `int(- -1)`, `int((1))`, `time.Duration(1)`},
	"int8":    {`int8(128)`, `int8(-129)`},
	"uint":    {`uint(-1)`},
	"uint8":   {`uint8('a')`, `byte(256)`, `byte('Ā')`, `byte(-'a')`},
	"uint32":  {`urune(1)`},
	"int32":   {`int32('a')`, `rune("a")`},
	"float32": {`float32(1e39)`, `math.Float32frombits(0x100000000)`},
	"float64": {`float64(Inf)`, `float64(0x10)`, `float64(1e999)`, `float64(math.NaN())`, `math.NaN()`, `float64(-NaN)`, `float64(nan)`},
}

var refusedFiles = []string{
	"", header, "raw bytes", "\n" + header + "int(1)\n", "go test fuzz v1 \nint(1)\n", "go test fuzz v1\rint(1)\r", "go test fuzz v2\nint(1)\n",
}

func TestParse(t *testing.T) {
	for _, lines := range []map[string]corpus.Value{written, tolerated} {
		for line, want := range lines {
			crlf := strings.ReplaceAll(header+line+"\n", "\n", "\r\n")
			for _, file := range []string{header + line + "\n", header + line, crlf, "\ufeff" + crlf} {
				if got, err := corpus.Parse([]byte(file)); err != nil || !slices.Equal(got, corpus.Entry{want}) {
					t.Errorf("Parse(%q) = %v, %v; want %v", file, got, err, want)
				}
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, lines := range refused {
		for _, line := range lines {
			if got, err := corpus.Parse([]byte(header + "int(1)\n\n" + line)); err == nil || !strings.HasPrefix(err.Error(), "line 4: ") {
				t.Errorf("Parse of %s = %v, %v; want an error in line 4", line, got, err)
			}
		}
	}
	for _, file := range refusedFiles {
		if got, err := corpus.Parse([]byte(file)); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", file, got)
		}
	}
}

func TestString(t *testing.T) {
	for want, v := range written {
		if got := v.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := corpus.Parse(data)
		if err != nil {
			return
		}
		if again, err := corpus.Parse(e.Marshal()); err != nil || !slices.Equal(again, e) {
			t.Errorf("%v is read back as %v, %v", e, again, err)
		}
	})
}
