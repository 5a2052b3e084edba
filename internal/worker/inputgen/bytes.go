package inputgen

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// An operator changes b, which is argument i, and returns it. It may leave b as it is when it does not apply.
type operator func(m *Mutator, i int, b []byte) []byte

// operators lists each operator as many times as its weight.
var operators = slices.Concat(
	times(6, (*Mutator).swapOperand),
	times(6, (*Mutator).insertToken),
	times(2, (*Mutator).overwriteToken),
	times(4, (*Mutator).replaceWord),
	times(2, (*Mutator).replaceDigits),
	times(1, (*Mutator).enclose),
	times(2, (*Mutator).insertPair),
	times(1, (*Mutator).insertElement),
	times(4, (*Mutator).replacePart),
	times(2, (*Mutator).addPart),
	times(4, (*Mutator).insertByte),
	times(3, (*Mutator).setByte),
	times(1, (*Mutator).flipBit),
	times(2, (*Mutator).changeField),
	times(2, (*Mutator).deleteRange),
	times(3, (*Mutator).copyRange),
	times(1, (*Mutator).repeatRange),
	times(7, (*Mutator).spliceRange),
	times(3, (*Mutator).crossOver),
)

func times(weight int, op operator) []operator { return slices.Repeat([]operator{op}, weight) }

// replace puts with in the place of b[from:to]. It must not overlap b.
func replace(b []byte, from, to int, with []byte) []byte {
	tail := len(b) - to
	if grow := len(with) - (to - from); grow > 0 {
		b = append(b, with[:grow]...)
	}
	copy(b[from+len(with):], b[to:to+tail])
	copy(b[from:], with)
	return b[:from+len(with)+tail]
}

// insertionPoint returns a place to insert at. The end is favoured, because a trimmed input stops where its parser got to.
func (m *Mutator) insertionPoint(b []byte) int {
	if m.oneIn(6) {
		return len(b)
	}
	return m.intn(len(b) + 1)
}

// span returns a range of b, mostly a short one. It is empty only if b is.
func (m *Mutator) span(b []byte) (from, to int) {
	from = m.intn(len(b))
	return from, min(len(b), from+1+m.intn(2<<m.intn(6)))
}

// anyByte favours the characters that give text its structure.
func (m *Mutator) anyByte() byte {
	const structural = " \n\t\r!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~019\x00\xff"
	switch m.intn(4) {
	case 0:
		return byte(m.intn(256))
	case 1:
		return byte(' ' + m.intn('~'-' '+1))
	}
	return structural[m.intn(len(structural))]
}

func (m *Mutator) insertByte(_ int, b []byte) []byte {
	at := m.insertionPoint(b)
	return replace(b, at, at, []byte{m.anyByte()})
}

func (m *Mutator) setByte(_ int, b []byte) []byte {
	if len(b) > 0 {
		b[m.intn(len(b))] = m.anyByte()
	}
	return b
}

func (m *Mutator) flipBit(_ int, b []byte) []byte {
	if len(b) > 0 {
		b[m.intn(len(b))] ^= 1 << m.intn(8)
	}
	return b
}

// changeField treats a few bytes as an integer in either byte order.
func (m *Mutator) changeField(_ int, b []byte) []byte {
	width := 1 << m.intn(4)
	for len(b) < width {
		b = append(b, 0)
	}
	field := b[m.intn(len(b)-width+1):][:width]
	if m.oneIn(2) {
		slices.Reverse(field)
		defer slices.Reverse(field)
	}
	if m.oneIn(8) {
		// Binary formats are full of lengths.
		arg.PutBits(field, uint64(m.intn(len(b)+1)))
	} else {
		m.mutateInteger(field)
	}
	return b
}

func (m *Mutator) deleteRange(_ int, b []byte) []byte {
	from, to := m.span(b)
	return replace(b, from, to, nil)
}

func (m *Mutator) copyRange(_ int, b []byte) []byte {
	from, to := m.span(b)
	m.scratch = append(m.scratch[:0], b[from:to]...)
	if m.oneIn(3) {
		return replace(b, to, to, m.scratch)
	}
	return m.place(b, m.scratch)
}

// repeatRange makes long runs and deep nesting. Each doubling of the length is half as likely, so that all lengths
// take about the same share of the time.
func (m *Mutator) repeatRange(_ int, b []byte) []byte {
	from, to := m.span(b)
	m.scratch = append(m.scratch[:0], b[from:to]...)
	if len(b) == 0 || m.oneIn(4) {
		m.scratch = append(m.scratch[:0], m.anyByte())
	}
	unit, length := len(m.scratch), 16
	for length < m.limit && m.oneIn(2) {
		length *= 2
	}
	for range m.intn(length) / unit {
		m.scratch = append(m.scratch, m.scratch[:unit]...)
	}
	return replace(b, to, to, m.scratch)
}

func (m *Mutator) spliceRange(i int, b []byte) []byte {
	donor := m.donorArg(i)
	if len(donor) > firstLimit/4 || m.oneIn(2) {
		from, to := m.span(donor)
		donor = donor[from:to]
	}
	return m.place(b, donor)
}

// crossOver joins the start of one input to the end of another.
func (m *Mutator) crossOver(i int, b []byte) []byte {
	donor := m.donorArg(i)
	if m.oneIn(2) {
		return append(b[:m.insertionPoint(b)], donor[len(donor)-m.insertionPoint(donor):]...)
	}
	return replace(b, 0, len(b)-m.insertionPoint(b), donor[:m.insertionPoint(donor)])
}

// place inserts a piece into b, or sometimes writes it over what is there.
func (m *Mutator) place(b, piece []byte) []byte {
	at := m.insertionPoint(b)
	if m.oneIn(4) {
		return replace(b, at, min(len(b), at+len(piece)), piece)
	}
	return replace(b, at, at, piece)
}
