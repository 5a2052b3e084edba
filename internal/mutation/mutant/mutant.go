// Package mutant finds the mutants of a package that compile, and writes the source that holds them all behind switches.
//
// A mutant has two forms that must behave alike. Its edit is what a person would type, and always compiles. Its
// patches wrap the original text in calls to package switches, without moving a line or dropping a comment.
package mutant

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// An Operator is a kind of change.
type Operator string

// The operators, in the order in which [OnePerLine] prefers them: those whose survivors point at one missing case
// come before those that only say that a result goes unchecked.
const (
	Boundary   Operator = "boundary"
	Logic      Operator = "logic"
	Arithmetic Operator = "arithmetic"
	Increment  Operator = "increment"
	False      Operator = "false"
	True       Operator = "true"
	Negation   Operator = "negation"
	NilError   Operator = "nil-error"
	Call       Operator = "call"
	Assignment Operator = "assignment"
	Regexp     Operator = "regexp"
	Number     Operator = "number"
	String     Operator = "string"
	Zero       Operator = "zero"
	Block      Operator = "block"
)

var preference = []Operator{
	Boundary, Logic, Arithmetic, Increment, False, True, Negation, NilError,
	Call, Assignment, Regexp, Number, String, Zero, Block,
}

// A Mutant is one small change to a file.
type Mutant struct {
	gosrc.Edit
	File       *gosrc.File
	Line       int // in the file as it is on disk, whatever its //line directives say
	Operator   Operator
	Name       string // unique on its line: the operator, with a suffix such as :2 where the line has several
	Ignored    string // the reason that a //gnaw:ignore comment gives
	Incidental bool   // it is in code that tests seldom should check, such as logging
	Unordered  bool   // it is in a loop over a map, so what it does may differ from run to run

	patches []patch
}

// Switched reports whether the mutant can share a binary with the others. If not, it needs a build of its own.
func (m *Mutant) Switched() bool { return m.patches != nil }

// Unswitch makes the mutant need a build of its own.
func (m *Mutant) Unswitch() { m.patches = nil }

// Source returns the mutant's file with the edit made.
func (m *Mutant) Source() string { return gosrc.Apply(m.File.Source, m.Edit) }

// A line identifies one line of a package.
type line struct {
	file   *gosrc.File
	number int
}

func (m *Mutant) line() line { return line{m.File, m.Line} }

// OnePerLine keeps the most informative mutant of each line, and none that is incidental or ignored.
func OnePerLine(mutants []*Mutant) []*Mutant {
	best := map[line]*Mutant{}
	for _, m := range mutants {
		if m.Incidental || m.Ignored != "" {
			continue
		}
		if b := best[m.line()]; b == nil || slices.Index(preference, m.Operator) < slices.Index(preference, b.Operator) {
			best[m.line()] = m
		}
	}
	return slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return best[m.line()] != m })
}

// sortAndName orders one file's mutants, drops those that repeat an edit, and names the rest.
func sortAndName(mutants []*Mutant) []*Mutant {
	slices.SortStableFunc(mutants, func(a, b *Mutant) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Start, b.Start))
	})
	seen := map[gosrc.Edit]bool{}
	mutants = slices.DeleteFunc(mutants, func(m *Mutant) bool {
		repeated := seen[m.Edit]
		seen[m.Edit] = true
		return repeated
	})
	type kind struct {
		line     int
		operator Operator
	}
	groups := map[kind][]*Mutant{}
	for _, m := range mutants {
		k := kind{m.Line, m.Operator}
		groups[k] = append(groups[k], m)
	}
	for _, group := range groups {
		for i, m := range group {
			m.Name = string(m.Operator)
			if len(group) > 1 {
				m.Name = fmt.Sprintf("%s:%d", m.Operator, i+1)
			}
		}
	}
	return mutants
}
