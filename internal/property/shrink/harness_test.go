package shrink

import (
	"context"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// converse checks that a search offers exactly the candidates of a dialogue, in order.
// Those that end in an exclamation mark still fail. Two scripts can give one value, which then stands twice.
func converse(t *testing.T, dialogue string, search func(offer func(candidate string) bool)) {
	t.Helper()
	want := strings.Fields(dialogue)
	var got []string
	search(func(candidate string) bool {
		fails := slices.Contains(want, candidate+"!")
		if fails {
			candidate += "!"
		}
		got = append(got, candidate)
		return fails
	})
	if !slices.Equal(got, want) {
		t.Errorf("offered\n\t%s\nwant\n\t%s", strings.Join(got, " "), strings.Join(want, " "))
	}
}

// A passTest is the dialogue that one pass has about one case.
type passTest struct {
	name     string
	gen      gen
	start    string // as [script] reads it
	dialogue string
}

func testPass(t *testing.T, pass func(*shrinker), tests []passTest) {
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			converse(t, tt.dialogue, func(offer func(string) bool) {
				pass(tt.gen.shrinker(t.Context(), tt.start, offer))
			})
		})
	}
}

// script reads choices: + and . are true and false, and the rest are Go literals.
func script(text string) (s choice.Script) {
	for word := range strings.FieldsSeq(text) {
		var c choice.Choice
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			c = choice.Choice{Kind: choice.Int, N: uint64(n)}
		} else if f, err := strconv.ParseFloat(word, 64); err == nil {
			c = choice.Choice{Kind: choice.Float, N: math.Float64bits(f)}
		} else if text, err := strconv.Unquote(word); err == nil {
			c = choice.Choice{Kind: choice.String, Text: text}
		} else {
			c = choice.Choice{Kind: choice.Bool, N: uint64(strings.Count(word, "+"))}
		}
		s.Choices = append(s.Choices, c)
	}
	return s
}

// A gen draws a value as package fuzz would, and returns it as a text without spaces.
type gen func(*choice.Source) string

func (g gen) replay(s choice.Script) (choice.Case, string) {
	var source choice.Source
	source.Replay(s)
	text := g(&source)
	return source.Case(), text
}

func (g gen) shrinker(ctx context.Context, start string, fails func(string) bool) *shrinker {
	best, _ := g.replay(script(start))
	return &shrinker{ctx: ctx, best: best, seed: maphash.MakeSeed(), tried: map[uint64]outcome{}, property: Property{
		Run: func(s choice.Script) (choice.Case, bool) {
			made, text := g.replay(s)
			return made, fails(text)
		},
		Improved: func(choice.Case) {},
	}}
}

var (
	digit   = integer(0, 9)
	wide    = integer(0, 1000)
	signed  = integer(-1000, 1000)
	boolean = spanned(func(s *choice.Source) string { return fmt.Sprint(s.Bool()) })
	float   = spanned(func(s *choice.Source) string { return fmt.Sprint(s.Float(0, 10, false, false)) })
	word    = spanned(func(s *choice.Source) string { return strconv.Quote(s.String(choice.Unicode, 0, 300)) })
	nothing = spanned(func(*choice.Source) string { return "_" })
)

func spanned(g gen) gen {
	return func(s *choice.Source) string {
		s.Begin()
		defer s.End()
		return g(s)
	}
}

func integer(lo, hi int64) gen {
	return spanned(func(s *choice.Source) string { return fmt.Sprint(int64(s.Int(uint64(lo), uint64(hi), true))) })
}

// draws has no span, like a property's own draws.
func draws(gens ...gen) gen {
	return func(s *choice.Source) string {
		var texts []string
		for _, g := range gens {
			texts = append(texts, g(s))
		}
		return strings.Join(texts, ",")
	}
}

func times(n int, g gen) gen { return draws(slices.Repeat([]gen{g}, n)...) }

func tuple(gens ...gen) gen {
	return spanned(func(s *choice.Source) string { return "(" + draws(gens...)(s) + ")" })
}

// steps is a collection without a span of its own, like a machine's commands.
func steps(g gen, minLen, maxLen int) gen {
	return func(s *choice.Source) string {
		var texts []string
		for r := s.Repeat(minLen, maxLen); r.More(); {
			texts = append(texts, g(s))
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
}

func list(g gen) gen { return spanned(steps(g, 0, 20)) }

// sized draws a number, and then what depends on it.
func sized(count gen, items func(n int) gen) gen {
	return func(s *choice.Source) string {
		text := count(s)
		n, _ := strconv.Atoi(text)
		return text + ":" + items(n)(s)
	}
}

func either(gens ...gen) gen {
	return spanned(func(s *choice.Source) string {
		i := s.Branch(len(gens), nil)
		return string(rune('A'+i)) + gens[i](s)
	})
}

// tree is a digit, or a pair of trees.
func tree(s *choice.Source) string {
	s.Begin()
	defer s.End()
	if s.Descend(true, 0) {
		return tuple(tree, tree)(s)
	}
	return digit(s)
}

// loop draws values for as long as a boolean of the property's own says so.
func loop(g gen) gen {
	return func(s *choice.Source) (text string) {
		if boolean(s) == "false" {
			return ";"
		}
		return g(s) + loop(g)(s)
	}
}
