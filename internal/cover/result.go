package cover

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A Result is what the corpora reach. Its JSON form is what `gnaw cover --json` prints.
type Result struct {
	Tally
	Targets  []Target  `json:"targets"`
	Packages []Package `json:"packages"`
	// Frontier starts with the branch that has the most behind it.
	Frontier []Branch `json:"frontier"`
	// Unreached starts with the function that has the most behind it.
	Unreached []Unreached `json:"unreached"`
	Files     []File      `json:"-"`
}

// Incomplete reports whether some target could not be measured.
func (r Result) Incomplete() bool {
	return slices.ContainsFunc(r.Targets, func(t Target) bool { return t.Error != "" })
}

// A Tally counts statements.
type Tally struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// Add counts a block's statements.
func (t *Tally) Add(b Block) {
	t.Total += b.Statements
	if b.Covered {
		t.Covered += b.Statements
	}
}

// A Target is what one target reaches of the measured packages that its test binary links.
type Target struct {
	target.Key
	Tally
	Packages []Package `json:"packages"` // without their functions
	Entries  int       `json:"entries"`  // the seeds and corpus entries that ran to their end
	Lost     []Lost    `json:"lost,omitempty"`

	// Cases is how many entries a property accepted, and Labels are what it called them, ordered by name.
	Cases  int     `json:"cases,omitempty"`
	Labels []Label `json:"labels,omitempty"`

	Error string `json:"error"`
}

// A Lost entry is one whose coverage is not counted.
type Lost struct {
	Entry string `json:"entry"` // its file, or a name such as seed#1
	Why   string `json:"why"`
}

// A Label is a class of a property's cases, such as the requests that got one status.
type Label struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
}

// A Package is what is reached of one package.
type Package struct {
	Path string `json:"package"`
	Tally
	Functions []Function `json:"functions,omitempty"`
}

// A Place is a line of a [File].
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Function is what is reached of one declaration, with the function literals in it.
type Function struct {
	Name string `json:"name"` // such as p.Parser.Next
	Place
	Tally
}

// An Unreached function is an exported one that no target enters, and that takes text or works on what was parsed.
type Unreached struct {
	Function
	// Behind counts its statements, with those of the unreached functions that it uses.
	Behind int `json:"behind"`
	// Auto is whether a generated target would call it.
	Auto bool `json:"auto"`
}

// A Branch is a way through the code that inputs come to and never take.
type Branch struct {
	Place
	Func   string `json:"func"`
	Source string `json:"source"` // the text of its line
	Stuck  Stuck  `json:"stuck"`
	// Behind counts the statements that it leads to, with those of the unreached functions that they use.
	Behind  int          `json:"behind"`
	Targets []target.Key `json:"targets"` // that come to it
}

// Stuck says what a branch's line always or never does.
type Stuck string

// The ways to be stuck.
const (
	NeverTrue     Stuck = "never true"
	AlwaysTrue    Stuck = "always true"
	NeverChosen   Stuck = "never chosen"   // a case
	AlwaysMatches Stuck = "always matches" // a switch without a default
	NeverEntered  Stuck = "never entered"  // a loop
	NeverFinishes Stuck = "never finishes" // a loop
)

// WriteProfile writes the coverage of all targets together, in the format that `go tool cover` reads.
func (r Result) WriteProfile(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "mode: set")
	for _, f := range r.Files {
		for _, b := range f.Blocks {
			count := 0
			if b.Covered {
				count = 1
			}
			fmt.Fprintf(out, "%s:%d.%d,%d.%d %d %d\n", f.Name, b.Start.Line, b.Start.Column, b.End.Line, b.End.Column, b.Statements, count)
		}
	}
	return out.Flush()
}
