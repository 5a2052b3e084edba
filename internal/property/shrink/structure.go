package shrink

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// The passes in this file delete and move choices.

// elements returns the elements of a collection whose length may vary.
func elements(c choice.Case, span int) []choice.Span {
	return slices.DeleteFunc(children(c, span), func(child choice.Span) bool {
		return !child.Element || c.Choices[child.Start].Role != choice.More
	})
}

func (s *shrinker) deleteElements() {
	s.eachParent(func(c choice.Case, span int) {
		all := elements(c, span)
		Slice(all, func(kept []choice.Span) bool {
			return s.live() && s.try(fenced(c, span, rearranged(c.Choices, all, kept)))
		})
	})
}

// deleteAndRenumber deletes an element and lowers the integers that may be indexes past it.
func (s *shrinker) deleteAndRenumber() {
	s.eachParent(func(c choice.Case, span int) {
		all := elements(c, span)
		for n, element := range all {
			for _, above := range []uint64{uint64(n), 0} {
				choices := slices.Clone(c.Choices)
				for i := range choices {
					if v := &choices[i]; isInt(v) && v.N > max(above, v.Origin()) && v.N < uint64(len(all)) {
						v.N--
					}
				}
				if !s.live() || s.improve(choice.Script{Choices: slices.Delete(choices, element.Start, element.End)}) {
					return
				}
			}
		}
	})
}

// promoteDescendants replaces a recursive value by one of its parts.
func (s *shrinker) promoteDescendants() {
	s.eachSpan(func(c choice.Case, span int) {
		for s.promoteDescendant(c, span) && span < len(s.best.Spans) {
			c = s.best
		}
	})
}

func (s *shrinker) promoteDescendant(c choice.Case, span int) bool {
	whole := c.Spans[span]
	if whole.Element || repeatsParent(c, whole) {
		return false
	}
	return slices.ContainsFunc(descendants(c, span), func(part choice.Span) bool {
		size := part.End - part.Start
		return !part.Element && size > 1 && size < whole.End-whole.Start && s.live() &&
			alike(&c.Choices[whole.Start], &c.Choices[part.Start]) &&
			s.improve(replaced(c, span, content(c, part)))
	})
}

// repeatsParent reports whether a span is only wrapped by its parent, as Map does.
func repeatsParent(c choice.Case, span choice.Span) bool {
	return span.Parent >= 0 && !c.Spans[span.Parent].Element &&
		c.Spans[span.Parent].Start == span.Start && c.Spans[span.Parent].End == span.End
}

// blankSpans gives whole values their simplest form.
func (s *shrinker) blankSpans() {
	s.eachSpan(func(c choice.Case, span int) {
		whole := c.Spans[span]
		complicated := slices.ContainsFunc(content(c, whole), func(v choice.Choice) bool { return !v.Simplest() })
		if complicated && whole.End-whole.Start > 1 && !whole.Element && !repeatsParent(c, whole) {
			s.run(replaced(c, span, nil))
		}
	})
}

// shortenCounted deletes items whose number was drawn before them, and lowers that number to match.
func (s *shrinker) shortenCounted() {
	s.eachChoice(func(c choice.Case, i int) {
		count := c.Choices[i]
		if !isInt(&count) || count.N > uint64(len(c.Choices)-i) {
			return
		}
		choices := slices.Clone(c.Choices)
		choices[i].N--
		if s.run(fenced(c, enclosing(c, i), choices)).length == len(c.Choices) {
			return
		}
		items := countedItems(c, i)
		Slice(items, func(kept []choice.Span) bool {
			choices[i].N = uint64(len(kept))
			return s.live() && choices[i].Valid() && s.try(choice.Script{Choices: rearranged(choices, items, kept)})
		})
	})
}

// countedItems guesses which spans the integer at i counts: the first siblings after it that are enough.
func countedItems(c choice.Case, i int) []choice.Span {
	n := int(c.Choices[i].N)
	for span := -1; span < len(c.Spans) && n > 0; span++ {
		later := slices.DeleteFunc(children(c, span), func(child choice.Span) bool { return child.Start <= i })
		if len(later) < n {
			continue
		}
		items, draws := make([]choice.Span, n), len(later)/n
		for k := range items {
			items[k] = choice.Span{Start: later[k*draws].Start, End: later[(k+1)*draws-1].End}
		}
		return items
	}
	return nil
}

// joinCollections deletes the end of one collection and the start of the next.
func (s *shrinker) joinCollections() {
	for i := 0; i+1 < len(s.best.Choices) && s.live(); i++ {
		stop, start := s.best.Choices[i], s.best.Choices[i+1]
		if stop.Role == choice.More && stop.N == 0 && start.Role == choice.More && start.N == 1 && s.deleteRun(i, 2) {
			i--
		}
	}
}

// deleteRuns serves loops and options that a property spells out with its own draws.
func (s *shrinker) deleteRuns() {
	const longest = 4 // a flag and a few values
	for n := longest; n > 0; n-- {
		for i := 0; i+n <= len(s.best.Choices) && s.live(); i++ {
			if s.best.Choices[i].Role != choice.More && s.linesUp(i, i+n) && s.deleteRun(i, n) {
				i--
			}
		}
	}
}

// linesUp reports whether choice j could stand in for choice i.
func (s *shrinker) linesUp(i, j int) bool {
	return j < len(s.best.Choices) && alike(&s.best.Choices[i], &s.best.Choices[j])
}

func (s *shrinker) deleteRun(start, n int) bool {
	return s.improve(choice.Script{Choices: slices.Concat(s.best.Choices[:start], s.best.Choices[start+n:])})
}

// sortSiblings puts the simplest parts of a value first.
func (s *shrinker) sortSiblings() {
	s.eachParent(func(c choice.Case, span int) {
		all := children(c, span)
		if len(all) < 2 {
			return
		}
		last := &c.Choices[all[len(all)-1].Start]
		all = slices.DeleteFunc(all, func(child choice.Span) bool { return !alike(last, &c.Choices[child.Start]) })
		sorted := slices.Clone(all)
		slices.SortStableFunc(sorted, func(a, b choice.Span) int {
			x, y := content(c, a), content(c, b)
			return choice.Compare(slices.Concat(x, y), slices.Concat(y, x))
		})
		if !slices.Equal(all, sorted) {
			s.run(choice.Script{Choices: rearranged(c.Choices, all, sorted)})
		}
	})
}

// reach is how many later partners a pass over pairs gives each item, which keeps it linear.
const reach = 8

// swapSpans exchanges two values of one sort, wherever they are.
func (s *shrinker) swapSpans() {
	s.eachSpan(func(c choice.Case, span int) {
		a, partners := c.Spans[span], 0
		for _, b := range c.Spans[span+1:] {
			if a.Start == a.End || b.Start == b.End || b.Start < a.End || a.Element != b.Element ||
				repeatsParent(c, b) || !alike(&c.Choices[a.Start], &c.Choices[b.Start]) {
				continue
			}
			swapped := rearranged(c.Choices, []choice.Span{a, b}, []choice.Span{b, a})
			if choice.Compare(swapped, c.Choices) < 0 && s.improve(choice.Script{Choices: swapped}) {
				return
			}
			if partners++; partners == reach {
				return
			}
		}
	})
}

// switchBranches takes an earlier alternative, with the simplest content. What
// the old alternative drew often means nothing to the new one.
func (s *shrinker) switchBranches() {
	s.eachChoice(func(c choice.Case, i int) {
		v := c.Choices[i]
		span := enclosing(c, i)
		if v.Kind > choice.Bool || v.Role == choice.More || span < 0 || v.Role == choice.Value && v.Size() > reach {
			return
		}
		for rank := range min(v.Rank(), reach) {
			v.SetRank(rank)
			if s.improve(replaced(c, span, append(slices.Clone(c.Choices[c.Spans[span].Start:i]), v))) {
				return
			}
		}
	})
}
