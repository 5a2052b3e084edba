package choice

import (
	"math"
	"math/rand/v2"
	"slices"
)

type mode uint8

const (
	decoding mode = iota
	random
	replaying
)

// Source makes the choices of one case after another, and records them.
// Begin each case with Random, Decode or Replay.
type Source struct {
	record Case
	mode   mode
	open   int    // the innermost open span, or -1
	bump   uint64 // places to move the next free choice up its order, after a rejection
	carry  bool   // what bump has left over moves the choices after that one, as the digits of a number do

	rng  rand.PCG
	tree *tree // nil once the domain is known to be too large to exhaust
	// These hold for all wide integers of a case. A half needs two round ones, and the last instant of a range two bounds.
	allRound, allBounds bool

	data []byte // what is left of the input
	size int    // the length of the whole input

	script Script
	pos    int
}

// Script is a list of choices to make again. One that does not fit the bounds
// that it meets, or is missing, takes its simplest value.
type Script struct {
	Choices []Choice
	// If Fenced, the span with index Span reads up to Choices[End] and no
	// further, however many choices it wants. What follows it thus keeps its meaning.
	Fenced    bool
	Span, End int
}

func (s *Source) begin(m mode) {
	s.record.Choices, s.record.Spans = s.record.Choices[:0], s.record.Spans[:0]
	s.mode, s.open, s.bump, s.carry = m, -1, 0, false
}

// Seed prepares a series of random cases. If the domain has at most budget
// cases, none of them comes twice.
func (s *Source) Seed(seed uint64, budget int) {
	s.rng.Seed(seed, seed^0x9e3779b97f4a7c15)
	s.tree = newTree(uint64(budget))
}

// Random begins the next random case, or reports that every case has been made.
func (s *Source) Random() bool {
	if s.Exhausted() {
		return false
	}
	s.begin(random)
	roll := s.below(100)
	s.allRound, s.allBounds = roll < allRoundPercent, roll >= 100-allBoundsPercent
	if s.tree != nil {
		s.tree.at = s.tree.root
	}
	return true
}

// Exhausted reports whether the random cases so far are the whole domain. Call it between cases.
func (s *Source) Exhausted() bool {
	if s.tree == nil {
		return false
	}
	s.tree.close()
	return s.tree.root.done
}

// Decode begins the case that data encodes.
func (s *Source) Decode(data []byte) {
	s.begin(decoding)
	s.data, s.size = data, len(data)
}

// Replay begins a scripted case. Only these record spans.
func (s *Source) Replay(script Script) {
	s.begin(replaying)
	s.script, s.pos = script, 0
}

// IsRandom reports whether the current case is a random one.
func (s *Source) IsRandom() bool { return s.mode == random }

// HadLongInput reports whether the current case has had a long input, which may have
// led its generators further than they would go by themselves.
func (s *Source) HadLongInput() bool {
	const long = 256 // bytes or choices; more than any of the Starters
	return s.mode == decoding && s.size > long || s.mode == replaying && len(s.script.Choices) > long
}

// Len is the number of choices so far.
func (s *Source) Len() int { return len(s.record.Choices) }

// Case returns the record so far, which is valid until the next case begins.
func (s *Source) Case() Case {
	for i := s.open; i >= 0; i = s.record.Spans[i].Parent {
		s.record.Spans[i].End = s.Len()
	}
	return s.record
}

// Begin opens a span, which End closes.
func (s *Source) Begin() {
	if s.mode == replaying {
		s.record.Spans = append(s.record.Spans, Span{Start: s.Len(), Parent: s.open})
		s.open = len(s.record.Spans) - 1
	}
}

// End closes the innermost span.
func (s *Source) End() {
	if s.mode != replaying {
		return
	}
	if s.script.Fenced && s.script.Span == s.open {
		s.pos, s.script.Fenced = s.script.End, false
	}
	span := &s.record.Spans[s.open]
	span.End, s.open = s.Len(), span.Parent
}

// push records a choice, for the caller to give a random value and then to settle.
func (s *Source) push(kind Kind, role Role, lo, hi uint64) *Choice {
	s.record.Choices = append(s.record.Choices, Choice{})
	c := &s.record.Choices[s.Len()-1]
	c.Kind, c.Role, c.Lo, c.Hi = kind, role, lo, hi
	return c
}

// settle gives c its final value.
func (s *Source) settle(c *Choice) {
	switch {
	case s.mode == random:
		if s.tree != nil && !s.tree.steer(c, s) {
			s.tree = nil
		}
		return
	case s.inputEnded():
		c.SetRank(s.bump % c.Size())
	case s.mode == decoding:
		s.data = c.decode(s.data)
	default:
		s.replay(c)
	}
	switch {
	case s.carry:
		s.bump /= c.Size()
	case s.bump > 0 && c.Size() > 1:
		s.bump = 0
	}
}

// inputEnded reports whether the bytes or the script have run out.
func (s *Source) inputEnded() bool {
	if s.mode == decoding {
		return len(s.data) == 0
	}
	return s.pos >= len(s.script.Choices) || s.script.Fenced && s.pos >= s.script.End
}

func (s *Source) replay(c *Choice) {
	old := &s.script.Choices[s.pos]
	s.pos++
	if c.N, c.Text = old.N, old.Text; c.Kind == Float {
		c.SetFloat(math.Float64frombits(c.N))
	}
	if old.Kind != c.Kind || !c.Valid() {
		c.N, c.Text = 0, ""
		c.SetRank(0)
	}
	if s.bump > 0 && c.Kind == Int {
		c.SetRank((c.Rank() + s.bump) % c.Size())
	}
}

// Int chooses an integer from lo to hi, which are two's complement if signed.
func (s *Source) Int(lo, hi uint64, signed bool) uint64 {
	c := s.push(Int, Value, lo, hi)
	if c.Signed = signed; s.mode == random {
		s.randomInt(c)
	}
	s.settle(c)
	return c.N
}

// Round chooses an integer from lo to hi. Half of the random ones between them are multiples of unit.
func (s *Source) Round(lo, hi, unit int64) int64 {
	c := s.push(Int, Value, uint64(lo), uint64(hi))
	if c.Signed = true; s.mode == random {
		s.randomInt(c)
		if c.N != c.Lo && c.N != c.Hi && s.chance(50) {
			s.roundTo(c, unit)
		}
	}
	s.settle(c)
	return int64(c.N)
}

// Branch chooses one of n generators. In a random case, pick proposes which.
func (s *Source) Branch(n int, pick func() int) int {
	c := s.push(Int, Branch, 0, uint64(n-1))
	if s.mode == random {
		c.N = uint64(pick())
	}
	s.settle(c)
	return int(c.N)
}

// Amend replaces the last choice, a branch, by the one that the caller used in its place.
func (s *Source) Amend(index int) {
	s.record.Choices[s.Len()-1].N = uint64(index)
}

// Bool chooses a boolean.
func (s *Source) Bool() bool {
	return s.flag(Value, 0, 1, s.mode == random && s.chance(50))
}

// Descend chooses whether a recursive value goes deeper: never unless allowed,
// and in a random case with the given chance.
func (s *Source) Descend(allowed bool, percent uint64) bool {
	return s.flag(Branch, 0, bit(allowed), s.mode == random && allowed && s.chance(percent))
}

// flag records even a forced choice, so that its neighbours line up when a shrinker moves it.
func (s *Source) flag(role Role, lo, hi uint64, proposal bool) bool {
	c := s.push(Bool, role, lo, hi)
	c.N = bit(proposal)
	s.settle(c)
	return c.N == 1
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Float chooses a number from lo to hi, or NaN if nan. If narrow, it is a float32.
func (s *Source) Float(lo, hi float64, nan, narrow bool) float64 {
	c := s.push(Float, Value, math.Float64bits(lo), math.Float64bits(hi))
	if c.NaN, c.Narrow = nan, narrow; s.mode == random {
		s.randomFloat(c)
	}
	s.settle(c)
	return math.Float64frombits(c.N)
}

// String chooses minLen to maxLen runes of an alphabet.
func (s *Source) String(a *Alphabet, minLen, maxLen int) string {
	return s.text(String, a, minLen, maxLen)
}

// Bytes chooses minLen to maxLen bytes. The result has no spare capacity.
func (s *Source) Bytes(minLen, maxLen int) []byte {
	return slices.Clip([]byte(s.text(Bytes, nil, minLen, maxLen)))
}

func (s *Source) text(kind Kind, a *Alphabet, minLen, maxLen int) string {
	c := s.push(kind, Value, uint64(minLen), uint64(maxLen))
	if c.Alphabet = a; s.mode == random {
		s.randomText(c)
	}
	s.settle(c)
	return c.Text
}
