package inputgen

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

func newMutator(maxLen int, signature ...arg.Kind) *Mutator {
	return New(Config{
		Signature:  signature,
		Rand:       rand.New(rand.NewPCG(1, 2)),
		MaxLen:     maxLen,
		Dictionary: wire.Dictionary{Tokens: [][]byte{[]byte("token")}, Keys: [][]byte{[]byte("key")}, Integers: []uint64{99}},
		Attempts:   make([]uint8, 256),
		IsUsers:    func(pc uintptr) bool { return pc != 0 },
		Donor:      func() []byte { return []byte("a donor that is long enough to fill the header of any signature here") },
	})
}

func TestMutantsAreWellFormedAndWithinMaxLen(t *testing.T) {
	for _, signature := range []arg.Signature{
		{arg.Bytes},
		{arg.String, arg.Int8, arg.Bytes, arg.Float32},
		{arg.Bool, arg.Uint16, arg.Int, arg.Int, arg.Float64},
	} {
		for _, maxLen := range []int{1, 7, 300} {
			m := newMutator(maxLen, signature...)
			var input []byte
			for range 20_000 {
				parent := slices.Clone(input)
				m.Focus(input)
				mutant := m.Mutate(nil)
				if !bytes.Equal(input, parent) {
					t.Fatalf("%v: mutating changed the parent %q", signature, parent)
				}
				if n := len(mutant) - signature.Overhead(); n < 0 || n > maxLen {
					t.Fatalf("%v: a mutant holds %d bytes, and max-len is %d", signature, n, maxLen)
				}
				if again := signature.Join(nil, signature.Split(nil, mutant)); !bytes.Equal(again, mutant) {
					t.Fatalf("%v: %q is not an exact encoding", signature, mutant)
				}
				input = mutant
			}
		}
	}
}

func TestReplaceAgreesWithTheStandardLibrary(t *testing.T) {
	const text = "abcd"
	for from := range len(text) + 1 {
		for to := from; to <= len(text); to++ {
			for _, with := range []string{"", "X", "XYZXYZ"} {
				want := slices.Replace([]byte(text), from, to, []byte(with)...)
				if got := replace([]byte(text), from, to, []byte(with)); !bytes.Equal(got, want) {
					t.Errorf("replace(%d, %d, %q) = %q, want %q", from, to, with, got, want)
				}
			}
		}
	}
}

// solutions returns all that Solve tries after the input has made the comparisons of compare.
func solutions(m *Mutator, input string, compare func()) []string {
	m.Focus([]byte(input))
	trace.Start()
	compare()
	m.Learn(trace.Stop(), true)
	var all []string
	for mutant, ok := m.Solve(nil); ok; mutant, ok = m.Solve(nil) {
		all = append(all, string(mutant))
	}
	return all
}

func constant(want, have int64, width uint8) func() {
	mask := ^uint64(0) >> (64 - 8*width)
	return func() { trace.Int(uint64(want)&mask, uint64(have)&mask, trace.Place{}, width, true) }
}

func TestAnOperandIsReplacedInEachOfItsForms(t *testing.T) {
	for _, c := range []struct {
		name, input string
		compare     func()
		want        string
	}{
		{"byte", "abc", constant('!', 'b', 1), "a!c"},
		{"little-endian", "-\x01\x02\x03\x04-", constant(0x0a0b0c0d, 0x04030201, 4), "-\x0d\x0c\x0b\x0a-"},
		{"big-endian", "-\x01\x02\x03\x04-", constant(0x0a0b0c0d, 0x01020304, 4), "-\x0a\x0b\x0c\x0d-"},
		{"narrower than its variable", "-\x01\x02-", constant(0x0a0b, 0x0102, 8), "-\x0a\x0b-"},
		{"negative", "-\x05\x00\x00\x00-", constant(-2, 5, 4), "-\xfe\xff\xff\xff-"},
		{"decimal", "n=12;", constant(-345, 12, 8), "n=-345;"},
		{"hexadecimal", "0x1f3", constant(0xbeef, 0x1f3, 8), "0xbeef"},
		{"varint", "-\xac\x02-", constant(100_000, 300, 8), "-\xa0\x8d\x06-"},
		{"rune", "xéx", constant('世', 'é', 4), "x世x"},
		{"just past a bound", "n=12;", constant(1000, 12, 8), "n=1001;"},
		{"string", "do stop now", func() { trace.Text("stop", "restart", trace.Place{}) }, "do restart now"},
	} {
		if got := solutions(newMutator(100, arg.Bytes), c.input, c.compare); !slices.Contains(got, c.want) {
			t.Errorf("%s: from %q it tries %q, and not %q", c.name, c.input, got, c.want)
		}
	}
}

func TestAnAddressIsNeverPutIntoAnInput(t *testing.T) {
	m := newMutator(100, arg.Bytes)
	address := uint64(uintptr(unsafe.Pointer(unsafe.SliceData(m.Attempts))))
	for _, c := range []struct {
		name    string
		operand uint64
		tried   bool
	}{
		{"an address", address, false},
		{"a negated address", -address, false},
		{"a large number", address + 1<<40, true},
		{"a small number", 1 << 20, true},
	} {
		got := solutions(m, "n=12;", func() { trace.Int(12, c.operand, trace.Place{}, 8, false) })
		if len(got) > 0 != c.tried {
			t.Errorf("compared with %s, the input becomes %q", c.name, got)
		}
	}
}

func TestAnInputGrowsToTheLengthThatItIsComparedWith(t *testing.T) {
	got := solutions(newMutator(1<<20, arg.Bytes), "abc", constant(50_000, 3, 8))
	if !slices.ContainsFunc(got, func(s string) bool { return len(s) == 50_001 && strings.HasPrefix(s, "abc") }) {
		t.Errorf("none of %d mutants is the input grown past 50,000 bytes", len(got))
	}
}

func TestAComparisonIsNotSolvedOnceSatisfiedOrTriedEnough(t *testing.T) {
	m := newMutator(100, arg.Bytes)
	solutions(m, "!", constant('!', '!', 1))
	if got := solutions(m, "a", constant('!', 'a', 1)); got != nil {
		t.Errorf("a satisfied comparison was tried again with %q", got)
	}
	tried := 0
	for range 2 * maxAttempts {
		tried += len(solutions(m, "a", constant('?', 'a', 1)))
	}
	if tried != maxAttempts {
		t.Errorf("a comparison was tried %d times, want %d", tried, maxAttempts)
	}
}

func TestALongInputIsSolvedInFewerPlaces(t *testing.T) {
	for _, c := range []struct{ size, want int }{
		{100, maxPlaces},
		{maxPlanned, fewEdits},
	} {
		got := solutions(newMutator(c.size, arg.Bytes), strings.Repeat("a", c.size), constant('!', 'a', 1))
		if len(got) != c.want {
			t.Errorf("an operand that fills %d bytes was replaced in %d places, want %d", c.size, len(got), c.want)
		}
	}
}

func TestAMissingFieldIsAdded(t *testing.T) {
	text := func() { trace.Text("", "new", trace.Place{PC: 1}) }
	number := func() { trace.Int(2, 0, trace.Place{PC: 1}, 4, true) }
	for _, c := range []struct {
		input   string
		compare func()
		want    []string
	}{
		{`[{},{"a":1}]`, text, []string{`[{"key":"new"},{"a":1}]`, `[{},{"a":1,"key":"new"}]`}},
		{`{}`, number, []string{`{"key":2}`, `{"key":3}`, `{"key":[null,null]}`, `{"key":[{},{}]}`}},
		{`<a></a>`, text, []string{`<a key="new"></a>`, `<a><key>new</key></a>`}},
	} {
		got := solutions(newMutator(100, arg.Bytes), c.input, c.compare)
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s became %q, want %q", c.input, got, c.want)
		}
	}
}
