package inputgen

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

const (
	// satisfied marks, in Attempts, a comparison whose operands have been equal.
	satisfied = math.MaxUint8
	// maxAttempts is on how many entries a comparison is tried at every place before it is left to chance.
	maxAttempts = 32
	// maxSwaps bounds the work of learning from a long run.
	maxSwaps = 1024
)

// A swap says that the target compared have, which occurs in an argument, with want.
type swap struct {
	arg        int
	have, want []byte
}

// compares is what the comparisons of the input in focus suggest.
type compares struct {
	swaps  []swap
	wanted [][]byte // operands that do not occur in the input
	memory []byte   // holds the bytes of both
	// numbers are the constants that no input has equalled, the last compared first.
	numbers []int64

	plan  plan
	forms [2][24]byte

	// seen holds the hashes of the comparisons already handled for this input, salted by round.
	seen    [1 << 12]uint64
	round   uint64
	present [256]bool // the bytes that the input holds
}

func (c *compares) reset() {
	c.swaps, c.wanted, c.memory, c.numbers = c.swaps[:0], c.wanted[:0], c.memory[:0], c.numbers[:0]
	c.plan.edits = c.plan.edits[:0]
	c.round++
}

func (c *compares) isRepeat(hash uint64) bool {
	slot := &c.seen[hash>>32%uint64(len(c.seen))]
	repeat := *slot == hash+c.round
	*slot = hash + c.round
	return repeat
}

func (c *compares) copyOf(b []byte) []byte {
	c.memory = append(c.memory, b...)
	return c.memory[len(c.memory)-len(b):]
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xbf58476d1ce4e5b9)
	return hi ^ lo
}

func mixBytes(hash uint64, b []byte) uint64 {
	for ; len(b) > 8; b = b[8:] {
		hash = mix(hash, binary.LittleEndian.Uint64(b))
	}
	return mix(hash+uint64(len(b)), arg.Bits(b))
}

// Learn takes the comparisons that the input in focus made. With solve set, it also plans for [Mutator.Solve] to try
// each that no input has yet satisfied.
func (m *Mutator) Learn(log trace.Log, solve bool) {
	c := &m.compares
	clear(c.present[:])
	size := 0
	for _, b := range m.parent {
		size += len(b)
		for _, x := range b {
			c.present[x] = true
		}
	}
	// The last comparisons are the ones that rejected the input.
	for i := range slices.Backward(log.Texts) {
		m.learnText(&log.Texts[i], solve)
	}
	for i := len(log.Ints) - 1; i >= 0 && len(c.swaps) < maxSwaps; i-- {
		m.learnInt(log.Ints[i], solve)
	}
	c.plan.sample(m.Rand, size)
	m.learnChecks(log, solve)
	m.planProbes(size)
}

// attempts returns the counter of a comparison. Each depth of layers has its own: an attempt outside the right one is lost.
func (m *Mutator) attempts(key uint64) *uint8 {
	return &m.Attempts[(key+uint64(len(m.layers.entered))*0x9e37)&uint64(len(m.Attempts)-1)]
}

func (m *Mutator) learnText(compare *trace.TextCompare, solve bool) {
	c := &m.compares
	a, b := compare.Operands()
	if c.isRepeat(mixBytes(mixBytes(0, a), b)) || compare.Suggested && len(a) > 0 && !m.occurs(a) {
		return
	}
	for range 2 {
		a, b = b, a
		attempts := m.attempts(mixBytes(uint64(compare.Site), b))
		if bytes.Equal(a, b) {
			*attempts = satisfied
			return
		}
		if len(b) == 0 || m.occurs(b) {
			if len(a) > 0 && m.occurs(a) {
				m.addSwap(a, b)
			}
			continue
		}
		first := len(c.swaps)
		if len(a) == 0 || m.addSwap(a, b) {
			// The other operand came from the input, so this one came from the program.
			m.learned.add(b)
		}
		c.wanted = append(c.wanted, c.copyOf(b))
		if solve {
			m.planSwaps(c.swaps[first:], attempts)
		}
		if solve && len(a) == 0 && len(m.Keys) > 0 && m.IsUsers(compare.PC) {
			m.planFields(attempts, b, strconv.AppendQuote(nil, string(b)))
		}
	}
}

func (m *Mutator) learnInt(compare trace.IntCompare, solve bool) {
	// An address in an input would make a seed's run unrepeatable.
	if compare.HasAddress() {
		return
	}
	c := &m.compares
	want, have, width := compare.A, compare.B, int(compare.Width)
	key := uint64(compare.Site)
	if compare.Const {
		key = mix(key, want)
	}
	attempts := m.attempts(key)
	if have == want {
		*attempts = satisfied
		return
	}
	// Two small variables of a machine word are nearly always an index and a length.
	if !compare.Const && width == 8 && have|want < 256 && !m.hasNumbers {
		return
	}
	if c.isRepeat(mix(have, want)) {
		return
	}
	first := len(c.swaps)
	m.addIntSwaps(have, want, width)
	if !compare.Const {
		m.addIntSwaps(want, have, width)
	} else if want > math.MaxUint8 || m.hasNumbers {
		// The comparison may be < or >, and then equality is not enough.
		m.addIntSwaps(have, want+1, width)
		m.addIntSwaps(have, want-1, width)
	}
	if compare.Const && width < 8 && want < utf8.RuneSelf && len(c.swaps) > first {
		c.wanted = append(c.wanted, c.copyOf([]byte{byte(want)}))
	}
	if compare.Const && width > 1 && *attempts != satisfied {
		c.numbers = append(c.numbers, arg.SignExtend(want, width))
	}
	if solve {
		m.planSwaps(c.swaps[first:], attempts)
		if compare.Const && width == 8 {
			m.planGrowth(have, want, attempts)
		}
		if compare.Const && have == 0 && width > 1 && len(m.Keys) > 0 && *attempts < maxAttempts && m.IsUsers(compare.PC) {
			m.planNumberFields(arg.SignExtend(want, width), attempts)
		}
		if compare.Const && byteLen(arg.SignExtend(want, width)) > 1 && *attempts != satisfied && len(c.swaps) == first {
			m.offerGoal(compare, key)
		}
	}
}

func (m *Mutator) addIntSwaps(have, want uint64, width int) {
	m.forms(have, want, width, func(have, want []byte) { m.addSwap(have, want) })
}

const hexDigits = "0123456789abcdef"

// forms writes two integers in each of the ways in which the input in focus may hold the first.
func (m *Mutator) forms(have, want uint64, width int, use func(have, want []byte)) {
	x, y := &m.compares.forms[0], &m.compares.forms[1]
	signedHave, signedWant := arg.SignExtend(have, width), arg.SignExtend(want, width)

	// The input's field may be narrower than the variable that it was read into.
	narrowest := min(width, max(byteLen(signedHave), byteLen(signedWant)))
	for n := narrowest; n <= width; n++ {
		if n == narrowest || n&(n-1) == 0 && signedHave < 0 != (signedWant < 0) {
			use(binary.LittleEndian.AppendUint64(x[:0], have)[:n], binary.LittleEndian.AppendUint64(y[:0], want)[:n])
			if n > 1 {
				use(binary.BigEndian.AppendUint64(x[:0], have)[8-n:], binary.BigEndian.AppendUint64(y[:0], want)[8-n:])
			}
		}
	}
	if width == 4 && have|want >= utf8.RuneSelf && utf8.ValidRune(rune(have)) && utf8.ValidRune(rune(want)) {
		use(utf8.AppendRune(x[:0], rune(have)), utf8.AppendRune(y[:0], rune(want)))
	}
	if width == 1 {
		return
	}
	if lastDigit := '0' + max(signedHave%10, -(signedHave%10)); m.compares.present[lastDigit] {
		use(strconv.AppendInt(x[:0], signedHave, 10), strconv.AppendInt(y[:0], signedWant, 10))
	}
	if narrowest > 1 && signedWant > 0 {
		if m.compares.present[hexDigits[have%16]] {
			use(strconv.AppendUint(x[:0], have, 16), strconv.AppendUint(y[:0], want, 16))
		}
		if have > math.MaxInt8 {
			use(binary.AppendUvarint(x[:0], have), binary.AppendUvarint(y[:0], want))
		}
	}
}

// byteLen returns how many bytes x needs, as an unsigned number unless it is negative.
func byteLen(x int64) int {
	if x < 0 {
		return bits.Len64(uint64(^x))/8 + 1
	}
	return max(1, (bits.Len64(uint64(x))+7)/8)
}

func (m *Mutator) occurs(b []byte) bool {
	for _, in := range m.parent {
		if m.compares.present[b[0]] && bytes.Contains(in, b) {
			return true
		}
	}
	return false
}

// addSwap records a swap for each argument in which have occurs, and reports whether there is one.
func (m *Mutator) addSwap(have, want []byte) bool {
	c := &m.compares
	if !c.present[have[0]] || !c.present[have[len(have)-1]] {
		return false
	}
	before := len(c.swaps)
	for i, in := range m.parent {
		if m.fits(i, have, want) && bytes.Contains(in, have) {
			c.swaps = append(c.swaps, swap{i, c.copyOf(have), c.copyOf(want)})
		}
	}
	return len(c.swaps) > before
}

// swapOperand replaces an operand, at one of the places where it occurs, by what it was compared with.
func (m *Mutator) swapOperand(i int, b []byte) []byte {
	if len(m.compares.swaps) == 0 {
		return b
	}
	s := pick(m, m.compares.swaps)
	if s.arg != i {
		return b
	}
	if at := m.anyIndex(b, s.have); at >= 0 {
		return replace(b, at, at+len(s.have), s.want)
	}
	return b
}

// fits reports whether want can take the place of have in argument i.
func (m *Mutator) fits(i int, have, want []byte) bool {
	return m.Signature[i].Width() == 0 || len(have) == len(want)
}

// anyIndex returns one of the places where b holds a part, or -1.
func (m *Mutator) anyIndex(b, part []byte) int {
	start := m.intn(len(b))
	if at := bytes.Index(b[start:], part); at >= 0 {
		return start + at
	}
	return bytes.Index(b, part)
}
