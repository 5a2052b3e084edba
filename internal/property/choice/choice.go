package choice

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// Kind is the type of a choice's value.
type Kind uint8

// The kinds of choice.
const (
	Int Kind = iota
	Bool
	Float
	String
	Bytes
)

// Role says what a choice decides.
type Role uint8

// The roles of a choice.
const (
	Value  Role = iota // data that the property sees
	More               // whether a collection has another element
	Branch             // which generator or command comes next
)

// Choice is one decision of a generator, with the bounds it was made in.
type Choice struct {
	Kind   Kind
	Role   Role
	Signed bool // Int: N, Lo and Hi are two's complement
	Narrow bool // Float: the value is a float32
	NaN    bool // Float: NaN is allowed

	// N is the value of an Int, of a Bool as 0 or 1, or the bits of a Float.
	// Lo and Hi bound it inclusively, or the length of Text in runes or bytes.
	N, Lo, Hi uint64

	Text     string    // the value of a String or Bytes
	Alphabet *Alphabet // the runes of a String
}

// Span is the run of choices [Start, End) that one generator made.
type Span struct {
	Start, End int
	Parent     int  // the index of the enclosing span, or -1
	Element    bool // it is one element of a collection, with its More choice
}

// Case is a record of choices. Its spans are in the order in which they began.
type Case struct {
	Choices []Choice
	Spans   []Span
}

// Clone returns a copy that outlives the Source's next case.
func (c Case) Clone() Case {
	return Case{slices.Clone(c.Choices), slices.Clone(c.Spans)}
}

// Compare orders cases by simplicity: fewer choices, then simpler from left to right.
func Compare(a, b []Choice) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return slices.CompareFunc(a, b, func(x, y Choice) int { return x.compare(&y) })
}

func (c *Choice) compare(d *Choice) int {
	switch {
	case c.Kind != d.Kind:
		return cmp.Compare(c.Kind, d.Kind)
	case c.Kind == Float:
		return c.compareFloat(d)
	case c.Kind == String || c.Kind == Bytes:
		if c.Text == d.Text {
			return 0
		}
		x, y := c.Letters(), d.Letters()
		return cmp.Or(cmp.Compare(len(x), len(y)), slices.Compare(x, y))
	}
	return cmp.Compare(c.Rank(), d.Rank())
}

// Origin is the simplest value of an Int or Bool: the one nearest to zero.
func (c *Choice) Origin() uint64 {
	switch {
	case !c.Signed || int64(c.Lo) > 0:
		return c.Lo
	case int64(c.Hi) < 0:
		return c.Hi
	}
	return 0
}

// Offset is how far an Int or Bool lies from its origin, and on which side.
func (c *Choice) Offset() (distance uint64, below bool) {
	origin := c.Origin()
	if c.Signed && int64(c.N) < int64(origin) {
		return origin - c.N, true
	}
	return c.N - origin, false
}

// Rank is the place of an Int or Bool in the order 0, 1, -1, 2 of its allowed values.
func (c *Choice) Rank() uint64 {
	distance, below := c.Offset()
	switch origin := c.Origin(); {
	case distance == 0:
		return 0
	case below:
		return distance + min(distance, c.Hi-origin)
	default:
		return distance + min(distance-1, origin-c.Lo)
	}
}

// SetRank gives c the value with that place among its Size values, simplest first.
// A Float takes its simplest value whatever the rank.
func (c *Choice) SetRank(rank uint64) {
	switch c.Kind {
	case Float:
		c.N = math.Float64bits(c.floatOrigin())
	case String, Bytes:
		c.setTextRank(rank)
	default:
		origin := c.Origin()
		above, below := c.Hi-origin, origin-c.Lo
		switch both := min(above, below); {
		case rank > 2*both && above > below:
			c.N = origin + (rank - both)
		case rank > 2*both:
			c.N = origin - (rank - both)
		case rank%2 == 1:
			c.N = origin + rank/2 + 1
		default:
			c.N = origin - rank/2
		}
	}
}

// Simplest reports whether no value is simpler than c's.
func (c *Choice) Simplest() bool {
	simplest := *c
	simplest.SetRank(0)
	return simplest.N == c.N && simplest.Text == c.Text
}

// many stands for a number of values that is too large to count.
const many = math.MaxUint64

// Size is the number of values that c allows, or math.MaxUint64 if they are too many to count.
func (c *Choice) Size() uint64 {
	switch c.Kind {
	case Float:
		if c.Lo == c.Hi && !c.NaN {
			return 1
		}
		return many
	case String, Bytes:
		if c.letterCount() == 1 {
			return c.Hi - c.Lo + 1
		}
		var total, carry uint64
		for n := c.Lo; n <= c.Hi; n++ {
			if total, carry = bits.Add64(total, c.textsOfLength(n), 0); carry != 0 || total == many {
				return many
			}
		}
		return total
	}
	return min(c.Hi-c.Lo, many-1) + 1
}

// Valid reports whether c's value is within its bounds.
func (c *Choice) Valid() bool {
	switch c.Kind {
	case Float:
		return c.allowsFloat(math.Float64frombits(c.N))
	case String:
		return c.within(uint64(utf8.RuneCountInString(c.Text))) && utf8.ValidString(c.Text) &&
			!strings.ContainsFunc(c.Text, func(r rune) bool { return c.Alphabet.index(r) < 0 })
	case Bytes:
		return c.within(uint64(len(c.Text)))
	}
	return c.within(c.N)
}

// within relies on wrapping to serve signed and unsigned bounds alike.
func (c *Choice) within(n uint64) bool { return n-c.Lo <= c.Hi-c.Lo }
