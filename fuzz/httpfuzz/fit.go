package httpfuzz

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// fitting generates the strings of least to most runes that match a pattern. It prefers those that
// the pattern gives by itself. Where these are few, it makes one from the runes that it has drawn.
func fitting(pattern string, least, most int) fuzz.Gen[string] {
	const tries = 10
	g := fuzz.Matching(pattern)
	return fuzz.Custom(func(t *fuzz.T) (text string) {
		var drawn []rune
		for range tries {
			text = g.Draw(t, "text")
			if n := utf8.RuneCountInString(text); least <= n && n <= most {
				return text
			}
			drawn = append(drawn, []rune(text)...)
		}
		// A schema's pattern need only match a part of the string, unless it has anchors.
		for _, whole := range []string{pattern, `[a-z]*(?:` + pattern + `)[a-z]*`} {
			a := automatonOf(whole, most)
			if length, ok := a.nearestLength(utf8.RuneCountInString(text), least, most); ok {
				return a.spell(length, drawn)
			}
		}
		return text
	})
}

// An automaton knows the strings of each length that match a pattern as a whole.
// Its states are the instructions that take a rune.
type automaton struct {
	*syntax.Prog
	first []uint32
	next  map[uint32][]uint32
	// ends[n][s] reports whether a match can end n runes after the one that state s takes.
	ends [][]bool
}

type automatonKey struct {
	pattern string
	most    int
}

// automata holds an *automaton for each automatonKey, since every request asks again.
var automata sync.Map

func automatonOf(pattern string, most int) *automaton {
	key := automatonKey{pattern, most}
	if a, ok := automata.Load(key); ok {
		return a.(*automaton)
	}
	// Matching has accepted the pattern.
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	prog, _ := syntax.Compile(tree.Simplify())
	a := &automaton{Prog: prog, next: map[uint32][]uint32{}, ends: make([][]bool, most+1)}
	a.first, _ = a.reach(uint32(prog.Start), atStart)
	for n := range a.ends {
		a.ends[n] = make([]bool, len(prog.Inst))
	}
	for s, inst := range prog.Inst {
		if len(inst.Rune) > 0 {
			a.next[uint32(s)], _ = a.reach(inst.Out, 0)
			_, a.ends[0][s] = a.reach(inst.Out, atEnd)
		}
	}
	for n := 1; n <= most; n++ {
		for s, next := range a.next {
			a.ends[n][s] = slices.ContainsFunc(next, func(to uint32) bool { return a.ends[n-1][to] })
		}
	}
	automata.Store(key, a)
	return a
}

const (
	atStart = syntax.EmptyBeginText | syntax.EmptyBeginLine
	atEnd   = syntax.EmptyEndText | syntax.EmptyEndLine
)

// reach returns the states that follow an instruction at a place with these anchors, and whether a match can end there.
func (a *automaton) reach(from uint32, anchors syntax.EmptyOp) (states []uint32, matches bool) {
	seen := map[uint32]bool{}
	var visit func(uint32)
	visit = func(at uint32) {
		if seen[at] {
			return
		}
		seen[at] = true
		switch inst := a.Inst[at]; inst.Op {
		case syntax.InstMatch:
			matches = true
		case syntax.InstAlt, syntax.InstAltMatch:
			visit(inst.Out)
			visit(inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			visit(inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&(atStart|atEnd)&^anchors == 0 {
				visit(inst.Out)
			}
		case syntax.InstFail:
		default:
			states = append(states, at)
		}
	}
	visit(from)
	return states, matches
}

// viable returns the states that leave a way to end after exactly n runes.
func (a *automaton) viable(states []uint32, n int) []uint32 {
	return slices.DeleteFunc(slices.Clone(states), func(s uint32) bool { return !a.ends[n-1][s] })
}

// nearestLength returns the length of a match within the bounds that is nearest to one outside them.
func (a *automaton) nearestLength(outside, least, most int) (int, bool) {
	least = max(least, 1)
	for i := range most - least + 1 {
		n := least + i
		if outside > most {
			n = most - i
		}
		if len(a.viable(a.first, n)) > 0 {
			return n, true
		}
	}
	return 0, false
}

// spell returns a match of a possible length, which has the given runes wherever the pattern allows them.
func (a *automaton) spell(length int, runes []rune) string {
	if len(runes) == 0 {
		runes = []rune{'a'}
	}
	var text strings.Builder
	for i, states := 0, a.first; i < length; i++ {
		r, viable := runes[i%len(runes)], a.viable(states, length-i)
		at := slices.IndexFunc(viable, func(s uint32) bool { return a.Inst[s].MatchRune(r) })
		if at < 0 {
			at = int(r) % len(viable)
			r = runeFor(&a.Inst[viable[at]], int(r))
		}
		text.WriteRune(r)
		states = a.next[viable[at]]
	}
	return text.String()
}

// runeFor returns one of the runes that an instruction takes, a letter or digit if it can.
func runeFor(inst *syntax.Inst, index int) rune {
	usual := slices.DeleteFunc([]rune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"), func(r rune) bool { return !inst.MatchRune(r) })
	if len(usual) == 0 {
		return inst.Rune[len(inst.Rune)-1]
	}
	return usual[index%len(usual)]
}
