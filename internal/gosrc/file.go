// Package gosrc reads, type-checks and edits the user's Go source.
package gosrc

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A File is a Go file with its syntax and its comments.
type File struct {
	Path    string
	Source  string
	Syntax  *ast.File
	Package *types.Package // nil unless the file is part of a [Program]

	tokens *token.File
}

// Read parses a file as the go command sees it, which is through the user's overlay.
// The file is nil if it cannot be read, and otherwise as [Parse] returns it.
func Read(tool *toolchain.Tool, path string) (*File, error) {
	text, err := tool.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses a file's text. After a syntax error, the file holds as much as could be parsed.
func Parse(path string, text []byte) (*File, error) { return parse(token.NewFileSet(), path, text) }

func parse(fset *token.FileSet, path string, text []byte) (*File, error) {
	syntax, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	f := &File{Path: path, Source: string(text), Syntax: syntax, tokens: fset.File(syntax.FileStart)}
	if strings.Contains(f.Source, "\r") {
		f.restoreRawStrings()
	}
	return f, err
}

// restoreRawStrings puts back the carriage returns that the scanner drops. Go 1.25 takes a literal's end from its length.
func (f *File) restoreRawStrings() {
	for n := range ast.Preorder(f.Syntax) {
		if literal, ok := n.(*ast.BasicLit); ok && strings.HasPrefix(literal.Value, "`") {
			if content, _, closed := strings.Cut(f.Source[f.Offset(literal.Pos())+1:], "`"); closed {
				literal.Value = "`" + content + "`"
			}
		}
	}
}

// IsTest reports whether the file is built only for tests.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// Position returns where pos lies in the file itself, whatever its //line directives say.
func (f *File) Position(pos token.Pos) token.Position { return f.tokens.PositionFor(pos, false) }

// Line returns the line of [File.Position].
func (f *File) Line(pos token.Pos) int { return f.Position(pos).Line }

// Offset returns the index of pos in the source.
func (f *File) Offset(pos token.Pos) int { return f.tokens.Offset(pos) }

// Text returns the source of a node.
func (f *File) Text(n ast.Node) string { return f.Source[f.Offset(n.Pos()):f.Offset(n.End())] }

// Funcs returns the file's functions and methods, in the order of the source.
func (f *File) Funcs() (funcs []*ast.FuncDecl) {
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// Constraint returns the expression of the file's //go:build line, or "" when it has none.
func (f *File) Constraint() string {
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if expr, err := constraint.Parse(c.Text); err == nil && c.Pos() < f.Syntax.Package {
				return expr.String()
			}
		}
	}
	return ""
}

// IsPlatform reports whether a word at the end of a file's name limits it to a system or an architecture.
func IsPlatform(word string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	matches, _ := nowhere.MatchFile("", "p_"+word+".go") // That text can be read.
	return !matches
}
