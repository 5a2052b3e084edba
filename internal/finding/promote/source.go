package promote

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A source is the package that declares a target, with its names resolved.
type source struct {
	*gosrc.Program
	home   *types.Package
	listed toolchain.Graph
}

// load takes types from source text, because each toolchain has its own format for compiled ones. Only the packages
// that tests import are read. What they take from others has no type, which does no harm: the test is compiled anyway.
func load(ctx context.Context, tool *toolchain.Tool, t target.Target) (*source, error) {
	wanted := []string{t.Package, "testing"}
	if t.Draft != nil {
		wanted = append(wanted, t.Draft.Imports...)
	}
	graph, err := tool.Graph(ctx, wanted...)
	if err != nil {
		return nil, err
	}
	home := graph[t.Package]
	wanted = slices.Concat(wanted, home.TestImports, home.XTestImports)
	for path, p := range graph {
		if !slices.Contains(wanted, path) && !target.IsLibrary(path) {
			graph[path] = toolchain.Package{Name: p.Name, Standard: p.Standard}
		}
	}
	read := func(path string) ([]byte, error) {
		if source, drafted := t.ReadDraft(path); drafted {
			return source, nil
		}
		text, err := tool.ReadFile(path)
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
	}
	if t.GoFuzz {
		read = withAdapter(read, t)
		home.TestGoFiles = append(home.TestGoFiles, adapterFile)
	} else if t.Draft != nil && !slices.Contains(home.XTestGoFiles, t.Draft.FileName) {
		home.XTestGoFiles = append(home.XTestGoFiles, t.Draft.FileName)
	}
	graph[t.Package] = home
	graph.AddTests(t.Package)
	for _, path := range []string{t.Package, t.Package + "_test"} {
		if slices.Contains(graph[path].SourcePaths(), t.File) {
			program, err := gosrc.Load(graph, read, path)
			if err != nil {
				return nil, err
			}
			return &source{Program: program, home: program.Files[0].Package, listed: graph}, nil
		}
	}
	return nil, fmt.Errorf("the go command does not list %s", t.File)
}

// usesLibrary reports whether the package's tests can hold a property.
func (s *source) usesLibrary() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.listed)), target.IsLibrary)
}

// declaration returns the source of one of the package's functions or methods, or nil.
func (s *source) declaration(obj types.Object) *ast.FuncDecl {
	for _, file := range s.Files {
		for _, fn := range file.Funcs() {
			if obj != nil && fn.Body != nil && fn.Name.Pos() == obj.Pos() {
				return fn
			}
		}
	}
	return nil
}

// isF reports whether t is *testing.F.
func isF(t types.Type) bool { return t != nil && types.Unalias(t).String() == "*testing.F" }

func isTB(t types.Type) bool { return t != nil && t.String() == "testing.TB" }

// methodOfF returns the name of the method of testing.F that n selects, or "".
func (s *source) methodOfF(n ast.Node) string {
	if sel, ok := n.(*ast.SelectorExpr); ok && isF(s.Info.TypeOf(sel.X)) {
		return sel.Sel.Name
	}
	return ""
}

// signature returns the type of a function value, or nil if that is not known.
func (s *source) signature(fun ast.Expr) *types.Signature {
	t := s.Info.TypeOf(fun)
	if t == nil {
		return nil
	}
	sig, _ := t.Underlying().(*types.Signature)
	return sig
}
