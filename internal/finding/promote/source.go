package promote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A source is the package that declares a target, with its names resolved.
//
// Types come from source text, because each toolchain has its own format for compiled ones. Only the packages that
// tests import are read. What they take from others has no type, which does no harm: the compiler has the last word.
type source struct {
	of   target.Target
	tool *toolchain.Tool

	fset  *token.FileSet
	info  *types.Info
	home  *types.Package
	files []*ast.File
	text  map[*ast.File][]byte

	listed   map[string]toolchain.Package // as built for the tests
	wanted   []string                     // the paths that tests import
	imported map[string]*types.Package
}

func load(ctx context.Context, tool *toolchain.Tool, t target.Target) (*source, error) {
	packages, err := tool.List(ctx, "-deps", "-test", t.Package, "testing")
	if err != nil {
		return nil, err
	}
	s := &source{
		of:   t,
		tool: tool,
		fset: token.NewFileSet(),
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		text:     map[*ast.File][]byte{},
		listed:   map[string]toolchain.Package{},
		imported: map[string]*types.Package{"unsafe": types.Unsafe},
	}
	home := ""
	for _, p := range packages {
		path, _, forTests := strings.Cut(p.ImportPath, " [")
		if _, ok := s.listed[path]; forTests || !ok {
			s.listed[path] = p
		}
		if p.ImportPath == t.Package {
			s.wanted = slices.Concat(p.TestImports, p.XTestImports)
		}
		if p.Dir == t.Dir && slices.Contains(p.GoFiles, filepath.Base(t.File)) {
			home = path
		}
	}
	if home == "" {
		return nil, fmt.Errorf("the go command does not list %s", t.File)
	}
	for i, path := range s.wanted {
		s.wanted[i], _, _ = strings.Cut(path, " [")
	}
	s.home, s.files, err = s.check(home, s.info)
	return s, err
}

// Import makes s a [types.Importer].
func (s *source) Import(path string) (*types.Package, error) {
	if s.imported[path] != nil {
		return s.imported[path], nil
	}
	pkg := types.NewPackage(path, s.listed[path].Name)
	if path == "testing" || target.IsLibrary(path) || slices.Contains(s.wanted, path) {
		pkg, _, _ = s.check(path, nil) // A newer toolchain's files may parse only in part.
	}
	pkg.MarkComplete()
	s.imported[path] = pkg
	return pkg, nil
}

// check resolves a package's declarations, and with info its functions' bodies too. The error is about reading it.
func (s *source) check(path string, info *types.Info) (pkg *types.Package, files []*ast.File, err error) {
	p := s.listed[path]
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		text, readErr := s.tool.ReadFile(filepath.Join(p.Dir, name))
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		file, parseErr := parser.ParseFile(s.fset, filepath.Join(p.Dir, name), text, parser.ParseComments|parser.SkipObjectResolution)
		files, s.text[file], err = append(files, file), text, errors.Join(err, readErr, parseErr)
	}
	if info != nil && s.of.GoFuzz && err == nil {
		var adapter *ast.File
		adapter, err = s.adapter(files)
		files = append(files, adapter)
	}
	config := types.Config{Importer: s, IgnoreFuncBodies: info == nil, FakeImportC: true, Error: func(error) {}}
	pkg, _ = config.Check(path, s.fset, files, info)
	return pkg, files, err
}

// usesLibrary reports whether the package's tests can hold a property.
func (s *source) usesLibrary() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.listed)), target.IsLibrary)
}

// declaration returns the source of one of the package's functions or methods, or nil.
func (s *source) declaration(obj types.Object) *ast.FuncDecl {
	for _, file := range s.files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && obj != nil && fn.Body != nil && fn.Name.Pos() == obj.Pos() {
				return fn
			}
		}
	}
	return nil
}

func (s *source) fileOf(n ast.Node) *ast.File {
	return s.files[slices.IndexFunc(s.files, func(f *ast.File) bool { return f.FileStart <= n.Pos() && n.Pos() < f.FileEnd })]
}

// isF reports whether t is *testing.F.
func isF(t types.Type) bool { return t != nil && types.Unalias(t).String() == "*testing.F" }

func isTB(t types.Type) bool { return t != nil && t.String() == "testing.TB" }

// methodOfF returns the name of the method of testing.F that n selects, or "".
func (s *source) methodOfF(n ast.Node) string {
	if sel, ok := n.(*ast.SelectorExpr); ok && isF(s.info.TypeOf(sel.X)) {
		return sel.Sel.Name
	}
	return ""
}

// signature returns the type of a function value, or nil if that is not known.
func (s *source) signature(fun ast.Expr) *types.Signature {
	t := s.info.TypeOf(fun)
	if t == nil {
		return nil
	}
	sig, _ := t.Underlying().(*types.Signature)
	return sig
}

// A span is a stretch of source text.
type span struct{ pos, end token.Pos }

func spanOf(n ast.Node) span { return span{n.Pos(), n.End()} }

func (s span) holds(pos token.Pos) bool { return s.pos <= pos && pos < s.end }
