package target

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// scan returns the targets that a test file declares, with Name, File, Line and Limits set, and its build constraint.
func scan(tool *toolchain.Tool, path string) (targets []Target, needs string, err error) {
	return scanFor(tool, path, IsTarget)
}

func scanFor(tool *toolchain.Tool, path string, wanted func(*ast.FuncDecl) bool) (targets []Target, needs string, err error) {
	src, err := tool.ReadFile(path)
	if err != nil || !bytes.Contains(src, []byte("Fuzz")) {
		return nil, "", err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, "", err
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !wanted(fn) {
			continue
		}
		t := Target{Key: Key{Name: fn.Name.Name}, File: path, Line: fset.PositionFor(fn.Pos(), false).Line}
		if fn.Doc != nil {
			for _, c := range fn.Doc.List {
				if err := t.Limits.setComment(c.Text); err != nil {
					return nil, "", fmt.Errorf("%s: %w", fset.Position(c.Pos()), err)
				}
			}
		}
		targets = append(targets, t)
	}
	return targets, Constraint(file), nil
}

// IsTarget reports whether `go test` takes fn, declared in a test file, for a fuzz target.
func IsTarget(fn *ast.FuncDecl) bool {
	if !hasFuzzName(fn) || fn.Type.Params.NumFields() != 1 {
		return false
	}
	pointer, ok := fn.Type.Params.List[0].Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	// Package testing may be imported under any name, or with a dot.
	switch typ := pointer.X.(type) {
	case *ast.SelectorExpr:
		return typ.Sel.Name == "F"
	case *ast.Ident:
		return typ.Name == "F"
	}
	return false
}

func hasFuzzName(fn *ast.FuncDecl) bool {
	rest, ok := strings.CutPrefix(fn.Name.Name, "Fuzz")
	first, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(first) && fn.Recv == nil
}

// Constraint returns the expression of a file's //go:build line, or "" when it has none.
func Constraint(file *ast.File) string {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() > file.Package {
				return ""
			}
			if expr, err := constraint.Parse(c.Text); err == nil {
				return expr.String()
			}
		}
	}
	return ""
}
