// Package inputgen derives new inputs from an old one.
//
// Besides random edits, it uses what one traced run shows:
//
//   - An operand that occurs in the input, as bytes in either order, digits, a varint or a rune, is replaced by the
//     other operand. An input also grows to a length that it is compared with. Heap addresses differ in each process,
//     and are left out.
//   - For a constant whose other operand is not in the input, single flips show which bit of the input moves which bit
//     of the operand, and those are set from the lowest up. A number in digits is solved as a line.
//   - A comparison that an input passes with a value that it holds may be a checksum or a length. While that pays,
//     mutants are traced, get the value that was wanted, and run again.
//   - What the target was seen to unwrap is mutated inside, and wrapped again.
//   - Words, strings, brackets and XML elements move whole. A constant that a zero was compared with is added as a JSON
//     or XML field, under each name in the struct tags.
package inputgen

import (
	"math/rand/v2"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// Config is what a Mutator works with. All fields are needed.
type Config struct {
	Signature arg.Signature
	Rand      *rand.Rand
	MaxLen    int // of the strings and slices together
	wire.Dictionary
	// Attempts has a counter for each comparison, by hash. Its length is a power of two.
	Attempts []uint8
	// Donor returns another input to splice from.
	Donor func() []byte
	// IsUsers reports whether a comparison is outside the standard library. Only [Mutator.Learn] needs it.
	IsUsers func(pc uintptr) bool
}

const (
	// Inputs stay short, and so fast, for as long as short ones find new coverage.
	firstLimit = 128
	// stallRuns without progress double the limit.
	stallRuns = 100_000
)

// A Mutator mutates one input at a time, the one that it is focused on.
type Mutator struct {
	Config
	parent [][]byte // the arguments of the input in focus
	args   [][]byte // those of the mutant being made
	donor  [][]byte
	joined [][]byte
	choice []int // indexes of arguments, repeated as often as each should be mutated

	hasNumbers bool // some argument has a fixed width

	compares  compares
	layers    layers
	mender    mender
	inversion inversion
	learned   tokenSet // operands of string comparisons
	scratch   []byte
	word      [32]byte // holds a token that was made up

	limit   int // on the length of one argument; a parent that is longer may stay so
	stalled int
	state   uint64 // of intn; always odd
}

// New returns a mutator that is focused on the zero input.
func New(c Config) *Mutator {
	m := &Mutator{Config: c, args: make([][]byte, len(c.Signature)), limit: firstLimit, state: c.Rand.Uint64() | 1}
	m.mender.proven = map[uint]bool{}
	for i, kind := range c.Signature {
		m.choice = append(m.choice, i)
		m.hasNumbers = m.hasNumbers || kind.Width() > 0
		if kind.Width() == 0 {
			// A string holds far more to explore than a number.
			m.choice = append(m.choice, i, i, i)
		}
	}
	m.Focus(nil)
	return m
}

// Focus makes input, which must not change afterwards, the parent of the next mutants.
func (m *Mutator) Focus(input []byte) {
	m.parent = m.Signature.Split(m.parent[:0], input)
	m.compares.reset()
	m.layers.entered = m.layers.entered[:0]
	m.mender = mender{checks: m.mender.checks[:0], proven: m.mender.proven}
	if m.inversion.offers > 0 {
		m.inversion = inversion{}
	}
}

// WantsLog reports whether the last mutant is to be traced, and its log given to [Mutator.Observe].
func (m *Mutator) WantsLog() bool {
	return m.inversion.running || m.mender.credit > 0 || m.mender.mends > 0
}

// Observe takes that log.
func (m *Mutator) Observe(log trace.Log) {
	if m.inversion.running {
		m.observeFlip(log)
	} else {
		m.mend(log)
	}
}

// Progress tells the mutator that inputs of the present lengths still find new coverage.
func (m *Mutator) Progress() { m.stalled = 0 }

// Mutate appends a random mutant of the input in focus to dst.
func (m *Mutator) Mutate(dst []byte) []byte {
	if m.stalled++; m.stalled > stallRuns {
		m.stalled, m.limit = 0, min(2*m.limit, m.MaxLen)
	}
	m.restore()
	// One change at a time keeps most of an input's structure, and a few together cross gaps in the feedback.
	for range 1 + m.intn(1<<m.intn(4)) {
		i := pick(m, m.choice)
		if kind := m.Signature[i]; kind.Width() > 0 {
			m.mutateNumber(i, kind)
			continue
		}
		b := pick(m, operators)(m, i, m.args[i])
		m.args[i] = b[:min(len(b), max(m.limit, len(m.parent[i])+firstLimit))]
	}
	return m.join(dst)
}

// restore makes the mutant a copy of its parent.
func (m *Mutator) restore() {
	m.mender.forget()
	for i, b := range m.parent {
		m.args[i] = append(m.args[i][:0], b...)
	}
}

// join appends the mutant to dst, wrapped in its layers and cut to MaxLen.
func (m *Mutator) join(dst []byte) []byte {
	m.joined = append(m.joined[:0], m.args...)
	if l := &m.layers; len(l.entered) > 0 {
		m.joined[l.arg] = l.wrap(m.args[l.arg])
	}
	room := m.MaxLen
	for i, kind := range m.Signature {
		if kind.Width() == 0 {
			m.joined[i] = m.joined[i][:min(len(m.joined[i]), room)]
			room -= len(m.joined[i])
		}
	}
	return m.Signature.Join(dst, m.joined)
}

// donorArg returns argument i of another input, or within a layer the content of another.
func (m *Mutator) donorArg(i int) []byte {
	if l := &m.layers; len(l.entered) > 0 && i == l.arg {
		return pick(m, l.contents)
	}
	m.donor = m.Signature.Split(m.donor[:0], m.Donor())
	return m.donor[i]
}

// intn returns a number below n, and 0 when n is 0. Its slight bias saves a division.
// It is called a dozen times for each mutant, so it has a multiplicative generator that can be inlined.
func (m *Mutator) intn(n int) int {
	m.state *= 0xf1357aea2e62a9c5
	return int(m.state >> 32 * uint64(n) >> 32)
}

func (m *Mutator) oneIn(n int) bool { return m.intn(n) == 0 }

// pick returns one of a list that is not empty.
func pick[T any](m *Mutator, list []T) T { return list[m.intn(len(list))] }
