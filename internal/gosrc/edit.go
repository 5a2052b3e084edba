package gosrc

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// An Edit replaces the bytes from Start up to End. Editing text, not syntax, keeps comments and lines where they were.
type Edit struct {
	Start, End  int
	Replacement string
}

// Replace returns the edit that puts text in place of n.
func (f *File) Replace(n ast.Node, text string) Edit {
	return Edit{f.Offset(n.Pos()), f.Offset(n.End()), text}
}

// Insert returns the edit that adds text at pos.
func (f *File) Insert(pos token.Pos, text string) Edit { return f.Replace(Span(pos, pos), text) }

// Import returns the edit that imports a package under a name. On the package clause's line it moves no other line, and
// cannot part cgo's preamble from its import "C".
func (f *File) Import(name, path string) Edit {
	return f.Insert(f.Syntax.Name.End(), fmt.Sprintf("; import %s %q", name, path))
}

// Edited returns the text of n after edits inside it, which are made as by [Apply].
func (f *File) Edited(n ast.Node, edits ...Edit) string {
	return apply(f.Source[:f.Offset(n.End())], f.Offset(n.Pos()), edits)
}

// Apply returns a text after edits. Insertions at one place keep their order, and go before a replacement there.
// Of edits that overlap, only one is made: the one that starts first, or else the one that is given first.
func Apply(text string, edits ...Edit) string { return apply(text, 0, edits) }

func apply(text string, from int, edits []Edit) string {
	var out strings.Builder
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(min(a.End-a.Start, 1), min(b.End-b.Start, 1)))
	}) {
		if e.Start >= from {
			out.WriteString(text[from:e.Start])
			out.WriteString(e.Replacement)
			from = e.End
		}
	}
	return out.String() + text[from:]
}

// Span returns a node for a range of source that is none of its own, such as an operator or several statements.
func Span(pos, end token.Pos) ast.Node { return span{pos, end} }

type span struct{ pos, end token.Pos }

func (s span) Pos() token.Pos { return s.pos }
func (s span) End() token.Pos { return s.end }

// Contains reports whether pos lies in n.
func Contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
