package choice

import (
	"cmp"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Range is the runes from Lo to Hi, inclusive.
type Range struct{ Lo, Hi rune }

// bands lists every rune, easiest to read first. The order is part of the byte encoding.
var bands = []Range{
	{'a', 'z'}, {'A', 'Z'}, {'0', '9'}, {' ', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'},
	{0, 0x1f}, {0x7f, 0xff}, {0x100, 0x7ff}, {0x800, 0xd7ff}, {0xe000, 0xffff}, {0x10000, utf8.MaxRune},
}

// Alphabet is a set of runes, in order of simplicity.
type Alphabet struct {
	ranges []Range
	size   uint64
}

// Unicode holds every rune that UTF-8 can encode.
var Unicode = NewAlphabet([]Range{{0, utf8.MaxRune}})

// NewAlphabet returns the union of the ranges without surrogates, or nil if that is empty.
func NewAlphabet(ranges []Range) *Alphabet {
	ranges = slices.Clone(ranges)
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Lo, b.Lo) })
	a := &Alphabet{}
	for _, band := range bands {
		next := band.Lo
		for _, r := range ranges {
			lo, hi := max(r.Lo, next), min(r.Hi, band.Hi)
			if lo > hi {
				continue
			}
			if lo == next && next != band.Lo {
				a.ranges[len(a.ranges)-1].Hi = hi
			} else {
				a.ranges = append(a.ranges, Range{lo, hi})
			}
			a.size += uint64(hi-lo) + 1
			next = hi + 1
		}
	}
	if a.size == 0 {
		return nil
	}
	return a
}

// at returns the rune with the given index, which wraps around.
func (a *Alphabet) at(index uint64) rune {
	if index >= a.size {
		index %= a.size
	}
	rest, i := rune(index), 0
	for ; rest > a.ranges[i].Hi-a.ranges[i].Lo; i++ {
		rest -= a.ranges[i].Hi - a.ranges[i].Lo + 1
	}
	return a.ranges[i].Lo + rest
}

// index is the inverse of at, and -1 for a rune outside the alphabet.
func (a *Alphabet) index(r rune) int {
	before := rune(0)
	for _, span := range a.ranges {
		if span.Lo <= r && r <= span.Hi {
			return int(before + r - span.Lo)
		}
		before += span.Hi - span.Lo + 1
	}
	return -1
}

// Letters returns the text of a String or Bytes as numbers, where 0 is the simplest letter.
func (c *Choice) Letters() []uint64 {
	letters := make([]uint64, 0, len(c.Text))
	if c.Kind == Bytes {
		for i := range len(c.Text) {
			letters = append(letters, uint64(c.Text[i]))
		}
		return letters
	}
	for _, r := range c.Text {
		letters = append(letters, uint64(c.Alphabet.index(r)))
	}
	return letters
}

// SetLetters is the inverse of Letters.
func (c *Choice) SetLetters(letters []uint64) {
	text := make([]byte, 0, len(letters))
	for _, letter := range letters {
		text = c.appendLetter(text, letter)
	}
	c.Text = string(text)
}

func (c *Choice) appendLetter(text []byte, letter uint64) []byte {
	if c.Kind == Bytes {
		return append(text, byte(letter))
	}
	return utf8.AppendRune(text, c.Alphabet.at(letter))
}

func (c *Choice) letterCount() uint64 {
	if c.Kind == Bytes {
		return 256
	}
	return c.Alphabet.size
}

func (c *Choice) textsOfLength(n uint64) uint64 {
	count, base := uint64(1), c.letterCount()
	for ; n > 0 && base > 1; n-- {
		var overflow uint64
		if overflow, count = bits.Mul64(count, base); overflow != 0 {
			return many
		}
	}
	return count
}

func (c *Choice) setTextRank(rank uint64) {
	n := c.Lo
	for ; n < c.Hi && rank >= c.textsOfLength(n); n++ {
		rank -= c.textsOfLength(n)
	}
	letters := make([]uint64, n)
	for i := len(letters) - 1; i >= 0 && rank > 0; i-- {
		letters[i], rank = rank%c.letterCount(), rank/c.letterCount()
	}
	c.SetLetters(letters)
}
