package target

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

const (
	// GeneratedPrefix starts the name of each generated target. Corpora and findings are stored under those names.
	GeneratedPrefix = "FuzzAuto_"
	// GeneratedComment stands above a generated target in the user's tree.
	GeneratedComment = "//gnaw:generated"
	// OwnFileMode is the mode with which gnaw's own code in a guarded binary opens a file for writing, from an init.
	// The kernel ignores the mode of a file that exists, and no other code has a use for this one.
	OwnFileMode = 0o001
)

// MayBeGenerated reports whether the key has the name of a generated target.
func (k Key) MayBeGenerated() bool { return strings.HasPrefix(k.Name, GeneratedPrefix) }

// A Draft is a generated target that exists only in gnaw's builds.
type Draft struct {
	*DraftPackage
	FileName string // of the file that declares it
	Func     string // that it fuzzes, such as toml.Decoder.Decode
	Params   []Param
	// Weight is how many statements it can reach that no written target can.
	Weight int
	// Share is the time that it deserves, where a written target has 1.
	Share float64
	// Unpacks is set if it would write files, were it not for gnaw's guard.
	Unpacks bool
	// Comparison is set if it runs two revisions of the function.
	Comparison *Comparison
}

// Takes reports whether an entry has the types of the draft's parameters.
func (d *Draft) Takes(e corpus.Entry) bool {
	return slices.EqualFunc(d.Params, e, func(p Param, v corpus.Value) bool { return p.Type == v.Type() })
}

// A DraftPackage is what the drafts of one package share.
type DraftPackage struct {
	Files   map[string][]byte // by name; they take the place of the package's tests
	Overlay map[string][]byte // other files that their build needs, by path
	Imports []string
	// Arguments are all that their parameters become, and HasTests is whether anything else may pass some.
	Arguments []Argument
	HasTests  bool
}

// A Param is a parameter of a draft's fuzz function.
type Param struct {
	Name, Type string
	// Choices are the expressions that a number picks: one by a uint8's remainder, or any by a uint32's bits.
	Choices []string
	// From is the argument that a string or []byte becomes, so that what tests pass there can seed it.
	From Argument
	// Examples are raw values to start from, whatever the tests pass. Those at one index make one input.
	Examples []string
}

// IsText reports whether the parameter is a string or a []byte.
func (p Param) IsText() bool { return p.Type == "string" || p.Type == "[]byte" }

// Meaning returns what a value of the parameter stands for, as Go source on one line.
func (p Param) Meaning(v corpus.Value) string {
	if n, ok := corpus.As[uint8](v); ok && len(p.Choices) > 0 {
		return strings.ReplaceAll(p.Choices[int(n)%len(p.Choices)], "\n", "; ")
	}
	if n, ok := corpus.As[uint8](v); ok {
		return fmt.Sprintf("uint8(%d)", n)
	} else if n, ok := corpus.As[int32](v); ok {
		return fmt.Sprintf("int32(%d)", n)
	}
	mask, ok := corpus.As[uint32](v)
	if !ok || len(p.Choices) == 0 {
		return v.String()
	}
	var chosen []string
	for bit, choice := range p.Choices {
		if mask&(1<<bit) != 0 {
			chosen = append(chosen, choice)
		}
	}
	return "{" + strings.Join(chosen, ", ") + "}"
}

// A Call identifies a function that a draft calls, by where it is declared.
type Call struct {
	File string
	Line int
}

// An Argument is a parameter of a function in the user's module.
type Argument struct {
	Call
	Name string
}

// ReadDraft returns the file at path if it is one of the target's drafted files.
func (t Target) ReadDraft(path string) (source []byte, ok bool) {
	if t.Draft != nil && filepath.Dir(path) == t.Dir {
		source, ok = t.Draft.Files[filepath.Base(path)]
	}
	return source, ok
}

// A Skipped function takes text or bytes, and gets no generated target.
type Skipped struct {
	Package string `json:"package"`
	Func    string `json:"func"` // such as Decoder.Decode
	File    string `json:"file"` // from the module's root
	Line    int    `json:"line"`
	Why     string `json:"why"`
}
