package gosrc

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Program is some packages with their types. Programs share nothing, so two can hold two revisions of one package.
type Program struct {
	Fset   *token.FileSet
	Info   *types.Info   // with Types, Defs and Uses
	Files  []*File       // of those packages, each package after the ones that it imports
	Errors []types.Error // in those files

	graph    toolchain.Graph
	read     func(path string) ([]byte, error)
	paths    []string
	files    map[string][]*File        // by the import paths in paths
	compiled map[string]*types.Package // read from export data
	first    *checker                  // whose types are those of Info
}

// Load type-checks the graph's packages at the given import paths. Read is usually [toolchain.Tool.ReadFile].
//
// The graph decides how much is known of any other package. One that was listed with -export has the compiler's exact
// types. Otherwise its declarations are read from source, which needs no build and suits every toolchain. What comes
// from a package that the graph lacks has no type.
//
// The error is that of the first file that cannot be read or parsed. The program then holds all the others.
//
// Package go/packages does not do here: it hands back cgo's rewritten files where edits need the user's own, and it
// cannot check a package again after a change to its syntax.
func Load(graph toolchain.Graph, read func(path string) ([]byte, error), paths ...string) (p *Program, err error) {
	p = &Program{
		Fset:  token.NewFileSet(),
		Info:  &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		graph: graph, read: read, paths: paths, files: map[string][]*File{}, compiled: map[string]*types.Package{},
	}
	for _, path := range paths {
		p.files[path] = nil
		for _, name := range graph[path].SourcePaths() {
			if f, fileErr := p.parse(name); fileErr != nil {
				err = cmp.Or(err, fileErr)
			} else {
				p.files[path] = append(p.files[path], f)
			}
		}
	}
	c := p.check(p.Info, func(f *File) *ast.File { return f.Syntax })
	for _, path := range c.order {
		for _, f := range p.files[path] {
			f.Package, p.Files = c.checked[path], append(p.Files, f)
		}
	}
	p.Errors, p.first = c.errors, c
	return p, err
}

func (p *Program) parse(path string) (*File, error) {
	text, readErr := p.read(path)
	f, err := parse(p.Fset, path, text)
	return f, cmp.Or(readErr, err)
}

// Recheck type-checks the program again with the syntax that view gives for each file, and returns the errors.
// It fills in info, which may be nil, and leaves the program's own types as they were.
func (p *Program) Recheck(info *types.Info, view func(*File) *ast.File) []types.Error {
	return p.check(info, view).errors
}

// Import returns a package of the graph with the program's own types, or nil if the graph lacks it.
func (p *Program) Import(path string) *types.Package {
	pkg, _ := p.first.Import(path)
	return pkg
}

// FileOf returns the file that holds a node of the program.
func (p *Program) FileOf(n ast.Node) *File {
	return p.Files[slices.IndexFunc(p.Files, func(f *File) bool { return Contains(f.Syntax, n.Pos()) })]
}

// CheckFile type-checks a file as a package of its own that imports the program's, and returns the first error.
func (p *Program) CheckFile(source []byte, goVersion string) error {
	f, err := parse(p.Fset, "", source)
	if err == nil {
		_, err = (&types.Config{Importer: p.first, GoVersion: goVersion}).Check("p", p.Fset, []*ast.File{f.Syntax}, nil)
	}
	return err
}

// A checker is one type check of a program.
type checker struct {
	*Program
	info    *types.Info
	view    func(*File) *ast.File
	checked map[string]*types.Package
	order   []string // of checked, as they were finished
	errors  []types.Error
}

func (p *Program) check(info *types.Info, view func(*File) *ast.File) *checker {
	c := &checker{Program: p, info: info, view: view, checked: map[string]*types.Package{"unsafe": types.Unsafe}}
	for _, path := range p.paths {
		_, _ = c.Import(path) // Their errors are in c.errors.
	}
	return c
}

// Import makes c a [types.Importer]. In an import cycle it returns an incomplete package, which go/types refuses.
func (c *checker) Import(path string) (*types.Package, error) {
	listed, inGraph := c.graph[path]
	files, loaded := c.files[path]
	switch {
	case c.checked[path] != nil:
		return c.checked[path], nil
	case !inGraph:
		return nil, fmt.Errorf("%s is not listed", path)
	case !loaded && listed.Export != "":
		return c.readExport(listed)
	}
	config := types.Config{Importer: c, FakeImportC: true, IgnoreFuncBodies: !loaded, Error: func(err error) {
		var e types.Error
		if errors.As(err, &e) && loaded {
			c.errors = append(c.errors, e)
		}
	}}
	var syntax []*ast.File
	for _, f := range files {
		syntax = append(syntax, c.view(f))
	}
	info := c.info
	if !loaded {
		info = nil
		for _, name := range listed.SourcePaths() {
			f, _ := c.parse(name) // A newer toolchain's files may parse only in part.
			syntax = append(syntax, f.Syntax)
		}
	}
	pkg := types.NewPackage(path, listed.Name)
	c.checked[path] = pkg
	_ = types.NewChecker(&config, c.Fset, pkg, info).Files(syntax) // Config.Error has had every error.
	c.order = append(c.order, path)
	return pkg, nil
}

func (p *Program) readExport(listed toolchain.Package) (*types.Package, error) {
	if pkg := p.compiled[listed.ImportPath]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	file, err := os.Open(listed.Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := gcexportdata.NewReader(file)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(r, p.Fset, p.compiled, listed.ImportPath)
}
