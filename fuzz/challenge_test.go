package fuzz_test

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

var challengeSeeds = flag.Int("challenge.seeds", 10, "the number of seeds for each shrinking challenge")

// challenges are the false claims of github.com/jlink/shrinking-challenge, each with its simplest counterexamples.
var challenges = []struct {
	name    string
	minimum string // a regular expression for the draws, without the types of their literals
	claim   func(*fuzz.T) bool
}{
	{"bound5", `(. = {}; )*. = {(-32768}; (. = {}; )*. = {-1|-1}; (. = {}; )*. = {-32768)}(; . = {})*`, func(t *fuzz.T) bool {
		var total int16
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			total += sum(fuzz.Slice(fuzz.AnyInt[int16](), 0, 100).Filter(func(s []int16) bool { return sum(s) < 256 }).Draw(t, name))
		}
		return total < 1280
	}},
	{"large union list", `lists = {{0, 1, -1, 2, -2}}`, func(t *fuzz.T) bool {
		return distinct(slices.Concat(fuzz.Slice(ints, 0, 100).Draw(t, "lists")...)) <= 4
	}},
	{"reverse", `list = {0, 1}`, func(t *fuzz.T) bool {
		list := ints.Draw(t, "list")
		reversed := slices.Clone(list)
		slices.Reverse(reversed)
		return slices.Equal(list, reversed)
	}},
	{"calculator", `e = {op: "/", left: {}, right: {op: "\+", left: {}, right: {}}}`, func(t *fuzz.T) bool {
		e := expressions.Draw(t, "e")
		t.Assume(!e.dividesByLiteralZero())
		_, ok := e.eval()
		return ok
	}},
	{"length list", `n = 1; list = \{900}`, func(t *fuzz.T) bool {
		n := fuzz.Int(1, 100).Draw(t, "n")
		return slices.Max(fuzz.Slice(fuzz.Int(0, 1000), n, n).Draw(t, "list")) < 900
	}},
	{"difference zero", `a = 10; b = 10`, difference(0, 0)},
	{"difference small", `a = 10; b = 6`, difference(1, 4)},
	{"difference one", `a = 10; b = 9`, difference(1, 1)},
	{"binheap", `heap = ((\{[^{\d]*){4}1|(\{[^{\d]*){3}1[^{\d]*\{|(\{[^{\d]*){2}1([^{\d]*\{){2})[^{\d]*`, func(t *fuzz.T) bool {
		h := heaps(0, 20).Draw(t, "heap")
		return h == nil || slices.IsSorted(append([]int{h.head}, h.left.merge(h.right).traverse()...))
	}},
	{"coupling", `list = {1, 0}`, func(t *fuzz.T) bool {
		list := fuzz.Slice(fuzz.Int(0, 10), 0, 100).Draw(t, "list")
		t.Assume(!slices.ContainsFunc(list, func(j int) bool { return j >= len(list) }))
		for i, j := range list {
			if i != j && list[j] == i {
				return false
			}
		}
		return true
	}},
	{"deletion", `list = {0, 0}; member = 0`, func(t *fuzz.T) bool {
		list := ints.Draw(t, "list")
		t.Assume(len(list) > 0)
		member := fuzz.OneOf(list...).Draw(t, "member")
		return !slices.Contains(list[slices.Index(list, member)+1:], member)
	}},
	{"distinct", `list = {0, 1, (-1|2)}`, func(t *fuzz.T) bool { return distinct(ints.Draw(t, "list")) < 3 }},
	{"nested lists", `lists = {{0(, 0){10}}}`, func(t *fuzz.T) bool {
		return len(slices.Concat(fuzz.Slice(ints, 0, 100).Draw(t, "lists")...)) <= 10
	}},
}

var literalType = regexp.MustCompile(`[&\[\]\w]+{`)

// TestShrinkingChallenge counts every call of the property from the first that fails.
func TestShrinkingChallenge(t *testing.T) {
	runs, minimal, calls := 0, 0, 0
	for _, c := range challenges {
		minimum := regexp.MustCompile("^" + c.minimum + "$")
		minimalBefore, callsBefore := minimal, calls
		for seed := range *challengeSeeds {
			failing := false
			r := check(func(t *fuzz.T) {
				if failing {
					calls++
				}
				if !c.claim(t) {
					failing = true
					t.FailNow()
				}
			}, fuzz.Seed(uint64(seed)), fuzz.Cases(10_000))
			if runs++; minimum.MatchString(literalType.ReplaceAllString(r.draws(), "{")) {
				minimal++
			} else {
				t.Logf("%s, seed %d, ends at %s", c.name, seed, r.draws())
			}
		}
		t.Logf("%-16s %3d of %d at the minimum, %4d calls", c.name, minimal-minimalBefore, *challengeSeeds, (calls-callsBefore) / *challengeSeeds)
	}
	summary := fmt.Sprintf("%d of %d runs end at the minimum, with a mean of %d calls", minimal, runs, calls/runs)
	if t.Log(summary); minimal*100 < runs*97 || calls > runs*400 {
		t.Errorf("%s; want 97%% and 400", summary)
	}
}

func TestEqualAndAdjacentIntegersAreFound(t *testing.T) {
	for _, distance := range []int{0, 1} {
		found := 0
		for seed := range uint64(200) {
			if check(holds(difference(distance, distance)), fuzz.Seed(seed), fuzz.ShrinkTime(0)).failed {
				found++
			}
		}
		if t.Logf("distance %d: found in %d of 200 default runs", distance, found); found < 190 {
			t.Error("want 95%")
		}
	}
}

func holds(claim func(*fuzz.T) bool) func(*fuzz.T) {
	return func(t *fuzz.T) {
		if !claim(t) {
			t.FailNow()
		}
	}
}

var ints = fuzz.Slice(fuzz.AnyInt[int](), 0, 100)

func sum[N fuzz.Integer](numbers []N) (total N) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func distinct(list []int) int { return len(slices.Compact(slices.Sorted(slices.Values(list)))) }

func difference(lo, hi int) func(*fuzz.T) bool {
	return func(t *fuzz.T) bool {
		a, b := fuzz.Int(1, math.MaxInt).Draw(t, "a"), fuzz.Int(1, math.MaxInt).Draw(t, "b")
		distance := max(a-b, b-a)
		return a < 10 || distance < lo || distance > hi
	}
}

type expression struct {
	op          string // empty for a number
	value       int
	left, right *expression
}

var expressions = fuzz.Recursive(6,
	fuzz.Map(fuzz.AnyInt[int](), func(n int) *expression { return &expression{value: n} }),
	func(smaller fuzz.Gen[*expression]) fuzz.Gen[*expression] {
		return fuzz.Custom(func(t *fuzz.T) *expression {
			return &expression{op: fuzz.OneOf("+", "/").Draw(t, "op"), left: smaller.Draw(t, "left"), right: smaller.Draw(t, "right")}
		})
	})

func (e *expression) dividesByLiteralZero() bool {
	return e.op != "" && (e.op == "/" && *e.right == expression{} || e.left.dividesByLiteralZero() || e.right.dividesByLiteralZero())
}

func (e *expression) eval() (int, bool) {
	if e.op == "" {
		return e.value, true
	}
	left, leftOK := e.left.eval()
	right, rightOK := e.right.eval()
	switch {
	case !leftOK || !rightOK || e.op == "/" && right == 0:
		return 0, false
	case e.op == "/":
		return left / right, true
	}
	return left + right, true
}

type heap struct {
	head        int
	left, right *heap
}

func heaps(least, size int) fuzz.Gen[*heap] {
	return fuzz.Custom(func(t *fuzz.T) *heap {
		if !fuzz.Bool().Draw(t, "node") || size == 0 {
			return nil
		}
		head := fuzz.Int(least, math.MaxInt).Draw(t, "head")
		return &heap{head, heaps(head, size/2).Draw(t, "left"), heaps(head, size/2).Draw(t, "right")}
	})
}

func (h *heap) merge(other *heap) *heap {
	switch {
	case h == nil:
		return other
	case other == nil:
		return h
	case h.head <= other.head:
		return &heap{h.head, h.right.merge(other), h.left}
	}
	return &heap{other.head, other.right.merge(h), other.left}
}

func (h *heap) traverse() []int {
	if h == nil {
		return nil
	}
	return slices.Concat([]int{h.head}, h.right.traverse(), h.left.traverse())
}
