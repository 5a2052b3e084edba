package mutant

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Package is a type-checked package with its tests.
type Package struct {
	toolchain.Package
	Files []*File // the package's own, then its tests'

	fset    *token.FileSet
	imports *exportData
	info    *types.Info
	errors  int // those that the unchanged source already gives, as cgo's names can

	// reimported says that the tests import another package that imports this one. It sees the exported constants
	// too, where no switch can reach them.
	reimported bool
}

// A File is one source file as the go command reads it.
type File struct {
	Path   string
	Source string
	Syntax *ast.File
	Test   bool

	external bool // it is in package p_test
	tokens   *token.File
	types    *types.Package
}

// Load reads and type-checks a package.
//
// It does not use go/packages, which hands back cgo's rewritten files where edits need the user's own, and which
// cannot check a package again with one constant changed.
func Load(ctx context.Context, tool *toolchain.Tool, listed toolchain.Package) (*Package, error) {
	p := &Package{Package: listed, fset: token.NewFileSet()}
	if err := p.parse(tool); err != nil {
		return nil, err
	}
	if err := p.listImports(ctx, tool); err != nil {
		return nil, err
	}
	p.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}
	c := p.check(p.info, func(f *File) *ast.File { return f.Syntax })
	if len(c.errors) > 0 && len(p.CgoFiles) == 0 && !p.reimported {
		return nil, c.errors[0]
	}
	p.errors = c.hardErrors()
	for _, f := range p.Files {
		f.types = c.internal
		if f.external {
			f.types = c.external
		}
	}
	return p, nil
}

func (p *Package) parse(tool *toolchain.Tool) error {
	own := len(p.GoFiles) + len(p.CgoFiles)
	for i, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
		f := &File{Path: filepath.Join(p.Dir, name), Test: i >= own, external: i >= own+len(p.TestGoFiles)}
		src, err := tool.ReadFile(f.Path)
		if err != nil {
			return err
		}
		if f.Syntax, err = parser.ParseFile(p.fset, f.Path, src, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			return err
		}
		f.Source, f.tokens = string(src), p.fset.File(f.Syntax.FileStart)
		p.Files = append(p.Files, f)
	}
	return nil
}

func (p *Package) listImports(ctx context.Context, tool *toolchain.Tool) error {
	p.imports = &exportData{fset: p.fset, files: map[string]string{}, read: map[string]*types.Package{}}
	paths := slices.DeleteFunc(slices.Concat(p.Imports, p.TestImports, p.XTestImports), func(path string) bool {
		return path == "C" || path == p.ImportPath
	})
	if len(paths) == 0 {
		return nil
	}
	imported, err := tool.List(ctx, append([]string{"-export", "--"}, paths...)...)
	if err != nil {
		return err
	}
	for _, dep := range imported {
		if dep.Error != nil {
			return errors.New(dep.Error.Err)
		}
		p.imports.files[dep.ImportPath] = dep.Export
		p.reimported = p.reimported || slices.Contains(dep.Deps, p.ImportPath)
	}
	return nil
}

// checked is the outcome of one type check.
type checked struct {
	internal, external *types.Package
	errors             []types.Error
}

// hardErrors counts the errors other than unused names and missing bodies.
func (c checked) hardErrors() (n int) {
	for _, err := range c.errors {
		if !err.Soft {
			n++
		}
	}
	return n
}

// check type-checks the package and its external tests, taking each file's syntax from view.
func (p *Package) check(info *types.Info, view func(*File) *ast.File) (c checked) {
	var internal, external []*ast.File
	for _, f := range p.Files {
		if f.external {
			external = append(external, view(f))
		} else {
			internal = append(internal, view(f))
		}
	}
	config := types.Config{
		FakeImportC: true,
		Importer: importer(func(path string) (*types.Package, error) {
			if path == p.ImportPath {
				return c.internal, nil
			}
			return p.imports.load(path)
		}),
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok {
				c.errors = append(c.errors, e)
			}
		},
	}
	c.internal, _ = config.Check(p.ImportPath, p.fset, internal, info)
	c.external, _ = config.Check(p.ImportPath+"_test", p.fset, external, info)
	return c
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// exportData reads the types of imported packages from what the compiler wrote.
type exportData struct {
	fset  *token.FileSet
	files map[string]string
	read  map[string]*types.Package
}

func (e *exportData) load(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if p := e.read[path]; p != nil && p.Complete() {
		return p, nil
	}
	if e.files[path] == "" {
		return nil, fmt.Errorf("%s does not build", path)
	}
	file, err := os.Open(e.files[path])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := gcexportdata.NewReader(file) //nolint:staticcheck // Toolchains before Go 1.28 write archives, which need it.
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(r, e.fset, e.read, path)
}

// Line returns the line of pos, ignoring //line directives.
func (f *File) Line(pos token.Pos) int { return f.tokens.PositionFor(pos, false).Line }

func (f *File) offset(pos token.Pos) int { return f.tokens.Offset(pos) }

func (f *File) between(start, end token.Pos) string { return f.Source[f.offset(start):f.offset(end)] }

func (f *File) text(n ast.Node) string { return f.between(n.Pos(), n.End()) }

// replace returns the edit that puts text in place of n.
func (f *File) replace(n ast.Node, text string) Edit {
	return Edit{f.offset(n.Pos()), f.offset(n.End()), text}
}

// edited returns the text of n after an edit inside it.
func (f *File) edited(n ast.Node, e Edit) string {
	return f.Source[f.offset(n.Pos()):e.Start] + e.Replacement + f.Source[e.End:f.offset(n.End())]
}

// A span is a range of source that is no node of its own.
type span struct{ start, end token.Pos }

func (s span) Pos() token.Pos { return s.start }
func (s span) End() token.Pos { return s.end }

func tokenAt(pos token.Pos, tok token.Token) span {
	return span{pos, pos + token.Pos(len(tok.String()))}
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
