package cover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A File is a source file with its coverage.
type File struct {
	Name   string // as in a profile: its package's import path, a slash and its base name
	Path   string // as in a [Place]: from the module's root, or else Name
	Disk   string // its absolute path
	Source string
	Blocks []Block // in the order of the source
}

// A Block is a run of statements that the toolchain counts as one.
type Block struct {
	Span
	Statements int
	Covered    bool
	targets    []target.Key // that cover it
}

// A Span is the text from Start up to End.
type Span struct{ Start, End Position }

// A Position counts lines, and bytes in a line, from 1.
type Position struct{ Line, Column int }

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// before returns how many of the file's blocks start at or before p.
func (f *File) before(p Position) int {
	n, _ := slices.BinarySearchFunc(f.Blocks, p, func(b Block, p Position) int { return cmp.Or(b.Start.compare(p), -1) })
	return n
}

// A Reach says whether the code on a line ran. It is zero for a line without code.
type Reach int

// A line may hold code of both kinds.
const (
	Reached Reach = 1 << iota
	Missed
	Partly = Reached | Missed
)

// Lines returns the reach of each line of the source.
func (f File) Lines() []Reach {
	lines := strings.Split(f.Source, "\n")
	reach := make([]Reach, len(lines))
	for _, b := range f.Blocks {
		for n := max(b.Start.Line, 1); n <= min(b.End.Line, len(lines)); n++ {
			switch {
			case b.Statements == 0 || !isCode(b.cut(lines[n-1], n)):
			case b.Covered:
				reach[n-1] |= Reached
			default:
				reach[n-1] |= Missed
			}
		}
	}
	return reach
}

// cut returns what the span holds of the text of line n.
func (s Span) cut(text string, n int) string {
	upTo := func(p Position) int { return min(max(p.Column-1, 0), len(text)) }
	if n == s.End.Line {
		text = text[:upTo(s.End)]
	}
	if n == s.Start.Line {
		text = text[upTo(s.Start):]
	}
	return text
}

// isCode leaves out the braces and comments with which a block reaches into the lines of its neighbours.
func isCode(text string) bool {
	text = strings.Trim(text, "{} \t\r")
	return text != "" && !strings.HasPrefix(text, "//")
}

// A mergedProfile merges profiles. It holds the blocks of each file, by [File.Name].
type mergedProfile map[string]map[Span]Block

func (u mergedProfile) add(name string, b Block) {
	if u[name] == nil {
		u[name] = map[Span]Block{}
	}
	known := u[name][b.Span]
	b.Covered, b.targets = b.Covered || known.Covered, append(known.targets, b.targets...)
	u[name][b.Span] = b
}

func (u mergedProfile) addProfile(file string) error {
	profiles, err := cover.ParseProfiles(file)
	for _, p := range profiles {
		for _, b := range p.Blocks {
			span := Span{Position{b.StartLine, b.StartCol}, Position{b.EndLine, b.EndCol}}
			u.add(p.FileName, Block{Span: span, Statements: b.NumStmt, Covered: b.Count > 0})
		}
	}
	return err
}

// addTarget adds what one target reaches.
func (u mergedProfile) addTarget(key target.Key, reached mergedProfile) {
	for name, blocks := range reached {
		for _, b := range blocks {
			if b.Covered {
				b.targets = []target.Key{key}
			}
			u.add(name, b)
		}
	}
}

// blocks returns a file's blocks in the order of the source.
func (u mergedProfile) blocks(name string) []Block {
	return slices.SortedFunc(maps.Values(u[name]), func(a, b Block) int {
		return cmp.Or(a.Start.compare(b.Start), a.End.compare(b.End))
	})
}

// tally counts the statements in all, and by package.
func (u mergedProfile) tally() (all Tally, packages []Package) {
	byPath := map[string]Tally{}
	for name, blocks := range u {
		t := byPath[path.Dir(name)]
		for _, b := range blocks {
			t.Add(b)
			all.Add(b)
		}
		byPath[path.Dir(name)] = t
	}
	packages = []Package{}
	for _, p := range slices.Sorted(maps.Keys(byPath)) {
		packages = append(packages, Package{Path: p, Tally: byPath[p]})
	}
	return all, packages
}
