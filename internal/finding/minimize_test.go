package finding

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

// on makes a predicate of an entry from one of its only value.
func on[T corpus.Arg](fails func(T) bool) func(corpus.Entry) bool {
	return func(e corpus.Entry) bool {
		v, _ := corpus.As[T](e[0])
		return fails(v)
	}
}

func TestMinimize(t *testing.T) {
	always := func(corpus.Entry) bool { return true }
	tests := []struct {
		input corpus.Value
		fails func(corpus.Entry) bool
		want  string
	}{
		{corpus.ValueOf([]byte("anything")), always, `[]byte("")`},
		{corpus.ValueOf(true), always, `bool(false)`},
		{corpus.ValueOf(math.NaN()), always, `float64(0)`},
		{corpus.ValueOf("x<y>z<b>"), on(func(s string) bool { return strings.Contains(s, "<b") }), `string("<b")`},
		{corpus.ValueOf("\x00\xff\x1b!\x9c"), on(func(s string) bool { return len(s) > 3 && s[3] == '!' }), `string("aaa!")`},
		{corpus.ValueOf("\x01"), on(func(s string) bool { return s != "" && s[0] < '0' }), `string(" ")`},
		{corpus.ValueOf("x97"), on(func(s string) bool { return len(s) > 1 && s[len(s)-1] <= '9' && s[len(s)-2] <= '9' }), `string("00")`},
		{corpus.ValueOf("on=yes;size=9;mode=fast"), on(regexp.MustCompile(`^(on=yes;)?size=9(;mode=fast)?$`).MatchString), `string("size=9")`},
		{corpus.ValueOf(987654321), on(func(n int) bool { return n >= 1000 }), `int(1000)`},
		{corpus.ValueOf[int64](math.MinInt64), on(func(n int64) bool { return n < 0 }), `int64(-1)`},
		{corpus.ValueOf[int8](-128), on(func(n int8) bool { return n != 0 && n == -n }), `int8(-128)`},
		{corpus.ValueOf[int16](-700), on(func(n int16) bool { return n > 5 || n < -5 }), `int16(6)`},
		{corpus.ValueOf[uint64](math.MaxUint64), on(func(n uint64) bool { return n > 1<<63 }), `uint64(9223372036854775809)`},
		{corpus.ValueOf(12345.678), on(func(x float64) bool { return x > 99 }), `float64(100)`},
		{corpus.ValueOf(float32(math.Inf(-1))), on(func(x float32) bool { return math.IsInf(float64(x), 0) }), `float32(+Inf)`},
	}
	for _, tt := range tests {
		if got := Minimize(t.Context(), corpus.Entry{tt.input}, tt.fails); got[0].String() != tt.want {
			t.Errorf("%v is minimized to %v, want %s", tt.input, got[0], tt.want)
		}
	}
}

// Each try is a process, and trying every byte of a record would use up the time.
func TestMinimizeTriesFewCutsOfARecord(t *testing.T) {
	record := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(record)
	copy(record[1000:], "key")
	tries := 0
	got := Minimize(t.Context(), corpus.Entry{corpus.ValueOf(record)}, on(func(b []byte) bool {
		tries++
		return len(b) == len(record) && string(b[1000:1003]) == "key"
	}))
	if want := strings.Repeat("a", 1000) + "key" + strings.Repeat("a", 3093); string(got.Raw()) != want || tries > len(record)/10 {
		t.Errorf("after %d tries it is %q", tries, got.Raw())
	}
}

func TestMinimizeComesBackToAnArgument(t *testing.T) {
	got := Minimize(t.Context(), corpus.Entry{corpus.ValueOf("abcdefgh"), corpus.ValueOf(7)}, func(e corpus.Entry) bool {
		s, _ := corpus.As[string](e[0])
		i, _ := corpus.As[int](e[1])
		return 0 <= i && i < len(s)
	})
	if want := `[string("a") int(0)]`; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// Even a predicate without rhyme or reason is asked nothing twice, and holds for the result.
func TestMinimizeUnderAnyPredicate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		raw := make([]byte, 60)
		for i := range raw {
			raw[i] = []byte{0, 0x7f, 0xff, byte(r.Uint32())}[r.IntN(4)]
		}
		input, _ := corpus.FromRaw(raw, "string", "int8", "float32", "uint32", "float64", "bool", "int", "[]byte")
		verdicts := map[string]bool{input.Name(): true}
		got := Minimize(t.Context(), input, func(e corpus.Entry) bool {
			if _, asked := verdicts[e.Name()]; asked {
				t.Fatalf("minimizing %v asks twice about %v", input, e)
			}
			verdicts[e.Name()] = r.IntN(8) == 0
			return verdicts[e.Name()]
		})
		if !verdicts[got.Name()] || !slices.Equal(got.Types(), input.Types()) {
			t.Fatalf("%v is minimized to %v, which does not fail", input, got)
		}
	}
}

func TestMinimizeStopsOnALongInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	input := corpus.Entry{corpus.ValueOf(strings.Repeat("0123456789", 100_000))}
	var got corpus.Entry
	allocations := testing.AllocsPerRun(1, func() {
		got = Minimize(ctx, input, func(corpus.Entry) bool { cancel(); return false })
	})
	if !slices.Equal(got, input) || allocations > 100 {
		t.Errorf("it made %v allocations, and an input of %d bytes", allocations, len(got.Raw()))
	}
}

// Go's own minimizer fills an input with 0's, so the two engines hand over different starts for one bug.
func TestMinimizeForgetsBytesThatDoNotMatter(t *testing.T) {
	fails := on(func(s string) bool { return len(s) > 2 })
	for c := range 256 {
		input := corpus.ValueOf(string([]byte{'a', byte(c), byte(c)}))
		if got, want := Minimize(t.Context(), corpus.Entry{input}, fails)[0], corpus.ValueOf("aaa"); got != want {
			t.Errorf("%v is minimized to %v, want %v", input, got, want)
		}
	}
}
