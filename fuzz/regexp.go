package fuzz

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// unbounded stands in for the length limit of values that have none.
const unbounded = 1 << 20

// patterns holds a Gen[string] for each pattern, since a property may call Matching in every case.
var patterns sync.Map

// Matching generates the strings that match a regular expression as a whole.
// The syntax is that of package regexp.
func Matching(pattern string) Gen[string] {
	if g, ok := patterns.Load(pattern); ok {
		return g.(Gen[string])
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return invalid[string]("Matching: %v", err)
	}
	g, ok := fromSyntax(tree)
	if !ok {
		return invalid[string]("Matching(%q): no string matches", pattern)
	}
	// Anchors and word boundaries generate nothing, and may rule a string out.
	g = g.Filter(regexp.MustCompile(`\A(?:` + tree.String() + `)\z`).MatchString)
	patterns.Store(pattern, g)
	return g
}

// fromSyntax returns a generator for re, or false if it matches nothing.
func fromSyntax(re *syntax.Regexp) (Gen[string], bool) {
	if alphabet := alphabetOf(re); alphabet != nil {
		return text(alphabet, 1, 1), true
	}
	var parts []Gen[string]
	for _, sub := range re.Sub {
		if g, ok := fromSyntax(sub); ok {
			parts = append(parts, g)
		}
	}
	switch re.Op {
	case syntax.OpNoMatch, syntax.OpCharClass:
		return Gen[string]{}, false
	case syntax.OpLiteral:
		return fromLiteral(re), true
	case syntax.OpAlternate:
		return Either(parts...), len(parts) > 0
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		minLen, maxLen := repeatBounds(re)
		if alphabet := alphabetOf(re.Sub[0]); alphabet != nil {
			return text(alphabet, minLen, maxLen), true // one choice, so it is verbatim in the encoding
		}
		if len(parts) == 0 {
			return OneOf(""), minLen == 0
		}
		return Map(Slice(parts[0], minLen, maxLen), func(s []string) string { return strings.Join(s, "") }), true
	}
	return concatenation(parts), len(parts) == len(re.Sub)
}

func concatenation(parts []Gen[string]) Gen[string] {
	return Gen[string]{func(t *T) string {
		var s strings.Builder
		for _, part := range parts {
			s.WriteString(part.generate(t))
		}
		return s.String()
	}}
}

func fromLiteral(re *syntax.Regexp) Gen[string] {
	if re.Flags&syntax.FoldCase == 0 {
		return Gen[string]{func(*T) string { return string(re.Rune) }}
	}
	var parts []Gen[string]
	for _, r := range re.Rune {
		cases := []rune{r}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases = append(cases, other)
		}
		parts = append(parts, StringOf(string(cases), 1, 1))
	}
	return concatenation(parts)
}

func repeatBounds(re *syntax.Regexp) (minLen, maxLen int) {
	switch {
	case re.Op == syntax.OpQuest:
		return 0, 1
	case re.Op == syntax.OpPlus:
		return 1, unbounded
	case re.Op == syntax.OpStar:
		return 0, unbounded
	case re.Max < 0:
		return re.Min, unbounded
	}
	return re.Min, re.Max
}

// alphabetOf returns the runes of an expression that is a class of runes, and otherwise nil.
func alphabetOf(re *syntax.Regexp) *choice.Alphabet {
	switch re.Op {
	case syntax.OpAnyChar:
		return choice.Unicode
	case syntax.OpAnyCharNotNL:
		return choice.NewAlphabet([]choice.Range{{Lo: 0, Hi: '\n' - 1}, {Lo: '\n' + 1, Hi: unicode.MaxRune}})
	case syntax.OpCharClass:
		var ranges []choice.Range
		for pair := range slices.Chunk(re.Rune, 2) {
			ranges = append(ranges, choice.Range{Lo: pair[0], Hi: pair[1]})
		}
		return choice.NewAlphabet(ranges)
	}
	return nil
}
