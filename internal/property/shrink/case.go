package shrink

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// Property is what Case needs to know of the property that failed.
type Property struct {
	// Run replays a script. It returns the choices that the generators really
	// made, valid until the next call, and whether they met the same failure.
	Run func(choice.Script) (made choice.Case, same bool)
	// Improved is told of each simpler case.
	Improved func(choice.Case)
}

// Case returns the simplest failing case that it can reach from start, which
// must have its spans. When ctx ends it returns the best so far.
func Case(ctx context.Context, start choice.Case, p Property) choice.Case {
	s := &shrinker{ctx: ctx, property: p, best: start, seed: maphash.MakeSeed(), tried: map[uint64]outcome{}}
	// Passes that remove much for few calls come first.
	usual := []func(){
		s.deleteElements, s.promoteDescendants, s.shortenCounted, s.blankSpans, s.joinCollections,
		s.lowerEqualValues, s.lowerNearbyInts, s.lowerValues, s.sortSiblings,
	}
	lastResort := []func(){s.switchBranches, s.tradeAmounts, s.deleteAndRenumber, s.deleteRuns, s.swapSpans, s.lowerByPeriods}
	for round := 1; ; round++ {
		// Integers whose sum must stay put take turns to fall by one, which counts as
		// progress for thousands of rounds. Most cases are done within two.
		if round > 2 {
			s.tradeAmounts()
		}
		if !s.improves(usual...) && !slices.ContainsFunc(lastResort, func(pass func()) bool { return s.improves(pass) }) {
			return s.best
		}
	}
}

// shrinker holds the best case so far. Passes never modify a case, so each may
// keep deriving candidates from one that has since been bettered.
type shrinker struct {
	ctx      context.Context
	property Property
	best     choice.Case
	steps    int
	seed     maphash.Seed
	tried    map[uint64]outcome // by the hash of the script
}

type outcome struct {
	length int // the number of choices made
	step   int // the value of steps at which the script gave the best case, or -1
}

func (s *shrinker) live() bool { return s.ctx.Err() == nil }

func (s *shrinker) improves(passes ...func()) bool {
	before := s.steps
	for _, pass := range passes {
		pass()
	}
	return s.steps > before
}

// run replays a script, at most once, and keeps the result if it is better.
func (s *shrinker) run(script choice.Script) outcome {
	if !s.live() {
		return outcome{step: -1}
	}
	key := s.hash(script)
	if o, ok := s.tried[key]; ok {
		return o
	}
	made, same := s.property.Run(script)
	o := outcome{length: len(made.Choices), step: -1}
	if same {
		order := choice.Compare(made.Choices, s.best.Choices)
		if order < 0 {
			s.best = made.Clone()
			s.steps++
			s.property.Improved(s.best)
		}
		if order <= 0 {
			o.step = s.steps
		}
	}
	s.tried[key] = o
	return o
}

// try reports whether a script gives the best case so far.
func (s *shrinker) try(script choice.Script) bool { return s.run(script).step == s.steps }

// improve reports whether a script gives a better case than any before.
func (s *shrinker) improve(script choice.Script) bool {
	return s.improves(func() { s.run(script) })
}

func (s *shrinker) hash(script choice.Script) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	if script.Fenced {
		maphash.WriteComparable(&h, [2]int{script.Span, script.End})
	}
	for i := range script.Choices {
		c := &script.Choices[i]
		maphash.WriteComparable(&h, [3]uint64{uint64(c.Kind), c.N, uint64(len(c.Text))})
		h.WriteString(c.Text)
	}
	return h.Sum64()
}

// eachSpan visits the spans of the best case, which visit may change.
func (s *shrinker) eachSpan(visit func(c choice.Case, span int)) {
	for i := 0; i < len(s.best.Spans) && s.live(); i++ {
		visit(s.best, i)
	}
}

// eachParent is eachSpan with a first visit for the whole case, as span -1.
func (s *shrinker) eachParent(visit func(c choice.Case, span int)) {
	visit(s.best, -1)
	s.eachSpan(visit)
}

// eachChoice visits those choices of the best case that could be simpler.
func (s *shrinker) eachChoice(visit func(c choice.Case, i int)) {
	for i := 0; i < len(s.best.Choices) && s.live(); i++ {
		if !s.best.Choices[i].Simplest() {
			visit(s.best, i)
		}
	}
}

// content returns the choices of a span.
func content(c choice.Case, span choice.Span) []choice.Choice {
	return c.Choices[span.Start:span.End]
}

// descendants returns the spans within the one with this index.
func descendants(c choice.Case, span int) []choice.Span {
	end := span + 1
	for end < len(c.Spans) && c.Spans[end].Parent >= span {
		end++
	}
	return c.Spans[span+1 : end]
}

// children returns the spans directly within the one with this index, except empty ones.
func children(c choice.Case, span int) []choice.Span {
	var found []choice.Span
	for _, d := range descendants(c, span) {
		if d.Parent == span && d.End > d.Start {
			found = append(found, d)
		}
	}
	return found
}

// enclosing returns the innermost span that holds choice i and more, or -1.
func enclosing(c choice.Case, i int) int {
	found := -1
	for index, span := range c.Spans {
		if span.Start <= i && i < span.End && span.End-span.Start > 1 {
			found = index
		}
	}
	return found
}

// fenced scripts choices, which differ from c's only within the span with this index.
func fenced(c choice.Case, span int, choices []choice.Choice) choice.Script {
	if span < 0 {
		return choice.Script{Choices: choices}
	}
	end := c.Spans[span].End + len(choices) - len(c.Choices)
	return choice.Script{Choices: choices, Fenced: true, Span: span, End: end}
}

// replaced scripts c with new content for the span with this index.
func replaced(c choice.Case, span int, with []choice.Choice) choice.Script {
	old := c.Spans[span]
	return fenced(c, span, slices.Concat(c.Choices[:old.Start], with, c.Choices[old.End:]))
}

// rearranged returns choices with the places of the old spans taken by the new ones.
// Places beyond the last new span are closed up. Both lists index choices.
func rearranged(choices []choice.Choice, old, with []choice.Span) []choice.Choice {
	result := make([]choice.Choice, 0, len(choices))
	from := 0
	for i, place := range old {
		result = append(result, choices[from:place.Start]...)
		if i < len(with) {
			result = append(result, choices[with[i].Start:with[i].End]...)
		}
		from = place.End
	}
	return append(result, choices[from:]...)
}

// alike reports whether two choices may have come from the same generator.
// A boolean's bounds say only whether it was forced.
func alike(a, b *choice.Choice) bool {
	return a.Kind == b.Kind && a.Role == b.Role && (a.Kind == choice.Bool || a.Lo == b.Lo || a.Hi == b.Hi)
}
