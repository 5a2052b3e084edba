package fuzz

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// Gen generates values of type V. It holds no state, so properties may share it, even in parallel.
type Gen[V any] struct {
	make func(*T) V
}

// Draw returns a value for this case. The name identifies it in failures and
// examples, unless the call is within another generator.
func (g Gen[V]) Draw(t *T, name string) V {
	if t.depth > 0 {
		return g.generate(t)
	}
	if t.draws++; t.drawLog == nil {
		return g.generate(t)
	}
	if t.example != nil {
		g = pin(t, name, g)
	}
	return drawAndLog(t, name, g)
}

// Limits that turn a runaway generator into a failure before it exhausts the stack or the memory.
const (
	maxDepth   = 1000
	maxChoices = 1 << 20
)

// generate runs g within a span, which shows the shrinker the value's extent.
func (g Gen[V]) generate(t *T) V {
	if g.make == nil {
		t.Fatal("fuzz: the generator is the zero Gen")
	}
	if t.depth++; t.depth > maxDepth || t.source.Len() > maxChoices {
		t.stopOversized()
	}
	t.source.Begin()
	v := g.make(t)
	t.source.End()
	t.depth--
	return v
}

// stopOversized ends a case that has grown too large. That is the generator's fault,
// unless a fuzzer's long input drove it there.
func (t *T) stopOversized() {
	what := fmt.Sprintf("a runaway generator, with more than %d choices in one case", maxChoices)
	if t.depth > maxDepth {
		what = fmt.Sprintf("a runaway recursion, more than %d generators deep", maxDepth)
	}
	if t.source.HadLongInput() {
		t.discard(newEvent(what))
	}
	t.abort(what + "; bound it, as Recursive and Slice do")
}

// invalid returns a generator that fails the case, at the line that is now constructing it.
func invalid[V any](format string, args ...any) Gen[V] {
	e := newEvent("fuzz: " + fmt.Sprintf(format, args...))
	return Gen[V]{func(t *T) (zero V) {
		t.record(e, true)
		t.stop()
		return zero
	}}
}

// Custom makes a generator from a function that draws from others. It shrinks as they do.
func Custom[V any](draw func(t *T) V) Gen[V] { return Gen[V]{draw} }

// Map generates f of each value of g.
func Map[V, W any](g Gen[V], f func(V) W) Gen[W] {
	return Gen[W]{func(t *T) W { return f(g.generate(t)) }}
}

// Filter generates the values of g that pass. After 100 that do not, it
// discards the case. A filter that never passes a value fails the test.
func (g Gen[V]) Filter(pass func(V) bool) Gen[V] {
	return Gen[V]{func(t *T) V {
		v, ok := g.attempt(t, t.source.Attempt(), pass)
		if t.stats != nil {
			// The function's code identifies a filter, even one that each case constructs anew.
			t.countFilter(reflect.ValueOf(pass).Pointer(), ok)
		}
		if !ok {
			t.discard(newEvent("Filter"))
		}
		return v
	}}
}

// attempt draws until a value passes. Rejected values leave no choices behind.
func (g Gen[V]) attempt(t *T, from choice.Attempt, pass func(V) bool) (V, bool) {
	for {
		v := g.generate(t)
		if ok := pass(v); ok || !t.source.Retry(&from) {
			t.source.EndAttempt()
			return v, ok
		}
	}
}

// Find returns the simplest value of g that satisfies cond, as far as shrinking
// gets, or false if 10,000 random values hold none. It shows what a generator
// can make, and always gives the same answer. It panics if g or cond fails.
func (g Gen[V]) Find(cond func(V) bool) (V, bool) {
	const cases = 10_000
	var found, zero V
	var hit *event
	c := &check{config: config{shrinkTime: time.Minute}, property: func(t *T) {
		if found = g.generate(t); cond(found) {
			hit = newEvent("")
			t.record(hit, true)
		}
	}}
	t := &T{}
	t.source.Seed(0, cases)
	for n := 0; n < cases && t.source.Random(); n++ {
		if t.run(c.property); t.failure == nil {
			continue
		}
		if t.failure != hit {
			panic(t.failure.text)
		}
		shrunk, _ := c.shrink(t, func(choice.Case) {})
		return found, shrunk != nil
	}
	return zero, false
}

// OneOf generates one of the values. It shrinks towards the first.
func OneOf[V any](values ...V) Gen[V] {
	if len(values) == 0 {
		return invalid[V]("OneOf has no values")
	}
	return Gen[V]{func(t *T) V { return values[t.source.Int(0, uint64(len(values)-1), false)] }}
}

// Either generates from one of the generators, each as often. It shrinks towards the first.
func Either[V any](gens ...Gen[V]) Gen[V] {
	alternatives := make([]Alternative[V], len(gens))
	for i, g := range gens {
		alternatives[i] = Weight(1, g)
	}
	return Weighted(alternatives...)
}

// Alternative is a generator with a weight, for [Weighted].
type Alternative[V any] struct {
	weight int
	gen    Gen[V]
}

// Weight gives g a weight, which must not be negative.
func Weight[V any](weight int, g Gen[V]) Alternative[V] { return Alternative[V]{weight, g} }

// Weighted generates from one of the alternatives, in random cases as often as
// its weight says. One of weight 0 is never used. It shrinks towards the first.
func Weighted[V any](alternatives ...Alternative[V]) Gen[V] {
	var gens []Gen[V]
	var sums []int
	total := 0
	for _, a := range alternatives {
		if a.weight < 0 || total+a.weight < 0 {
			return invalid[V]("the weight %d is negative or too large", a.weight)
		}
		if a.weight > 0 {
			total += a.weight
			gens, sums = append(gens, a.gen), append(sums, total)
		}
	}
	if total == 0 {
		return invalid[V]("there is no generator to choose from")
	}
	return Gen[V]{func(t *T) V {
		return gens[t.source.Branch(len(gens), func() int {
			i, _ := slices.BinarySearch(sums, 1+t.source.Intn(total))
			return i
		})].generate(t)
	}}
}

// recursion is the state of the recursive value being generated.
type recursion struct {
	depth int
	start int // the number of choices before its root
}

func (t *T) enterRecursion() {
	if t.recursion.depth++; t.recursion.depth == 1 {
		t.recursion.start = t.source.Len()
	}
}

// descend chooses whether a recursive value goes deeper. The chance falls as
// the value grows, so that it stays small however many parts a level has.
func (t *T) descend(allowed bool) bool {
	const first, last, choicesPerPoint = 80, 5, 2 // percent
	grown := 0
	if t.recursion.depth > 0 {
		grown = t.source.Len() - t.recursion.start
	}
	return t.source.Descend(allowed, uint64(max(first-grown/choicesPerPoint, last)))
}

// Recursive generates trees: a leaf, or a value that extend builds from smaller
// trees, nested at most depth times. A tree shrinks to its subtrees.
func Recursive[V any](depth int, leaf Gen[V], extend func(smaller Gen[V]) Gen[V]) Gen[V] {
	const deepest = maxDepth / 10 // a level takes several generators
	if depth < 0 || depth > deepest {
		return invalid[V]("Recursive(%d): the depth is not from 0 to %d", depth, deepest)
	}
	var branch Gen[V]
	if depth > 0 {
		branch = extend(Recursive(depth-1, leaf, extend))
	}
	return Gen[V]{func(t *T) V {
		t.enterRecursion()
		g := leaf
		if t.descend(depth > 0) {
			g = branch
		}
		v := g.generate(t)
		t.recursion.depth--
		return v
	}}
}
