package shrink

import (
	"math"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// The passes in this file change the values of choices.

func isInt(c *choice.Choice) bool { return c.Kind == choice.Int && c.Role == choice.Value }

func (s *shrinker) lowerValues() {
	s.eachChoice(func(c choice.Case, i int) {
		if c.Choices[i].Role != choice.More {
			s.lower(c, enclosing(c, i), []int{i})
		}
	})
}

// lowerEqualValues keeps equal values equal.
func (s *shrinker) lowerEqualValues() {
	s.eachGroup(func(a, b *choice.Choice) bool {
		return a.Role == choice.Value && b.Role == choice.Value && a.Kind == b.Kind && a.N == b.N && a.Text == b.Text
	}, func(c choice.Case, group []int) { s.lower(c, -1, group) })
}

// lowerNearbyInts keeps the differences between close integers. One at a time,
// they would leapfrog each other all the way down.
func (s *shrinker) lowerNearbyInts() {
	const near = 256 // further apart, single steps are long enough
	s.eachGroup(func(a, b *choice.Choice) bool {
		return isInt(a) && isInt(b) && alike(a, b) && min(a.N-b.N, b.N-a.N) <= near
	}, func(c choice.Case, group []int) { s.shift(c, group, nil) })
}

// eachGroup visits each set of two or more related choices that could be simpler.
func (s *shrinker) eachGroup(related func(a, b *choice.Choice) bool, visit func(c choice.Case, group []int)) {
	grouped := map[int]bool{}
	s.eachChoice(func(c choice.Case, i int) {
		if grouped[i] {
			return
		}
		var group []int
		for j := i; j < len(c.Choices); j++ {
			if related(&c.Choices[i], &c.Choices[j]) && !c.Choices[j].Simplest() {
				group, grouped[j] = append(group, j), true
			}
		}
		if len(group) > 1 {
			visit(c, group)
		}
	})
}

// lower simplifies the one value that a group of choices share.
func (s *shrinker) lower(c choice.Case, span int, group []int) {
	simplify(c.Choices[group[0]], func(v choice.Choice) bool {
		if !s.live() {
			return false
		}
		choices := slices.Clone(c.Choices)
		for _, i := range group {
			if choices[i].N, choices[i].Text = v.N, v.Text; !choices[i].Valid() {
				return false
			}
		}
		return s.try(fenced(c, span, choices))
	})
}

// simplify offers ok simpler values for v, some of them out of bounds.
func simplify(v choice.Choice, ok func(choice.Choice) bool) {
	simplest := v
	if simplest.SetRank(0); ok(simplest) {
		return
	}
	switch v.Kind {
	case choice.Int:
		simplifyInt(v, ok)
	case choice.Float:
		Float(math.Float64frombits(v.N), func(f float64) bool { v.SetFloat(f); return ok(v) })
	case choice.String, choice.Bytes:
		simplifyText(v, ok)
	}
}

func simplifyInt(v choice.Choice, ok func(choice.Choice) bool) {
	// A search skips values, but among the first few every one matters: 0, 1, -1, 2, -2.
	const few = 5
	for rank, c := uint64(1), v; rank < min(v.Rank(), few); rank++ {
		if c.SetRank(rank); ok(c) {
			return
		}
	}
	if origin := v.Origin(); origin != v.Lo && origin != v.Hi {
		Int(int64(v.N), func(n int64) bool { v.N = uint64(n); return ok(v) })
		return
	}
	Uint(v.Rank(), func(rank uint64) bool { v.SetRank(rank); return ok(v) })
}

func simplifyText(v choice.Choice, ok func(choice.Choice) bool) {
	letters := v.Letters()
	try := func(candidate []uint64) bool {
		if v.SetLetters(candidate); !ok(v) {
			return false
		}
		letters = candidate
		return true
	}
	Slice(letters, try)
	if try(make([]uint64, len(letters))) {
		return
	}
	// A long text that must stay long would otherwise cost a search for each letter.
	const longest = 256
	for i := range min(len(letters), longest) {
		// First with every later copy of the letter, then alone.
		for _, end := range []int{len(letters), i + 1} {
			from := letters
			Uint(from[i], func(letter uint64) bool {
				candidate := slices.Clone(from)
				for j := i; j < end; j++ {
					if from[j] == from[i] {
						candidate[j] = letter
					}
				}
				return try(candidate)
			})
		}
	}
	if !slices.IsSorted(letters) {
		try(slices.Sorted(slices.Values(letters)))
	}
}

// lowerByPeriods serves failures that depend on a remainder, such as cents or
// minutes, where every search that assumes a threshold is stuck.
func (s *shrinker) lowerByPeriods() {
	// Each integer costs up to longest calls, so only the first few get them.
	const longest, few = 100, 3
	searched := 0
	s.eachChoice(func(c choice.Case, i int) {
		v := c.Choices[i]
		distance, below := v.Offset()
		if !isInt(&v) || distance < 3 || searched == few {
			return
		}
		searched++
		at := func(distance uint64) bool {
			if below {
				distance = -distance
			}
			choices := slices.Clone(c.Choices)
			choices[i].N = v.Origin() + distance
			return s.try(fenced(c, enclosing(c, i), choices))
		}
		for period := uint64(3); period <= min(distance, longest) && s.live(); period++ {
			if at(distance - period) {
				Uint(distance/period-1, func(n uint64) bool { return at(distance%period + n*period) })
				return
			}
		}
	})
}

// tradeAmounts lowers an integer while a later one keeps their sum, or their difference.
func (s *shrinker) tradeAmounts() {
	s.eachChoice(func(c choice.Case, i int) {
		for j, partners := i+1, 0; isInt(&c.Choices[i]) && j < len(c.Choices) && partners < reach; j++ {
			if !isInt(&c.Choices[j]) {
				continue
			}
			partners++
			if s.improves(func() { s.shift(c, []int{i}, []int{j}) }) || s.improves(func() { s.shift(c, []int{i, j}, nil) }) {
				return
			}
		}
	})
}

// shift moves the integers in with as far as it can in the direction that
// simplifies the first of them, and those in against as far the other way.
func (s *shrinker) shift(c choice.Case, with, against []int) {
	distance, below := c.Choices[with[0]].Offset()
	move := func(amount uint64) bool {
		if !s.live() {
			return false
		}
		if !below {
			amount = -amount
		}
		choices := slices.Clone(c.Choices)
		for _, i := range with {
			if choices[i].N += amount; !choices[i].Valid() {
				return false
			}
		}
		for _, i := range against {
			if !addWrapping(&choices[i], -amount) {
				return false
			}
		}
		return s.try(choice.Script{Choices: choices})
	}
	if move(distance) || distance > 1 && move(1) {
		Uint(distance, func(left uint64) bool { return move(distance - left) })
	}
}

// addWrapping adds as the machine does if c spans a whole integer type, and reports whether the sum is in bounds.
func addWrapping(c *choice.Choice, amount uint64) bool {
	c.N += amount
	if mask := c.Hi - c.Lo; mask >= math.MaxUint8 && mask&(mask+1) == 0 {
		c.N = c.Lo + (c.N-c.Lo)&mask
	}
	return c.Valid()
}
