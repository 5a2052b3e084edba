package cover

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A program is the measured source, with its coverage and enough of its types to tell what calls what.
type program struct {
	root      string
	packages  map[string]toolchain.Package
	profile   *union
	fset      *token.FileSet
	info      *types.Info
	checked   map[string]*types.Package
	files     map[string]*source // by [File.Name]
	functions []*function
	byObject  map[types.Object]*function
	methods   map[string][]*function // by name
}

// A source is a parsed file.
type source struct {
	File
	syntax *ast.File
	tokens *token.File
	lines  []string
	// remapped is set if //line directives may have moved its blocks away from their text.
	remapped bool
}

type function struct {
	Function
	pkg    string
	file   *source
	decl   *ast.FuncDecl
	object *types.Func // nil if its declaration is in error
	uses   []*function // those that no input enters; set only if none enters this one
}

var lineDirective = regexp.MustCompile(`(?m)^//line \S`)

// load reads the packages. One that no profile mentions is added to the profile as never reached.
func load(root string, packages map[string]toolchain.Package, profile *union) *program {
	p := &program{
		root: root, packages: packages, profile: profile,
		fset:     token.NewFileSet(),
		info:     &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		checked:  map[string]*types.Package{},
		files:    map[string]*source{},
		byObject: map[types.Object]*function{},
		methods:  map[string][]*function{},
	}
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		_, _ = p.Import(path) // Only a package that is not measured is an error.
	}
	for _, f := range p.functions {
		if f.Covered == 0 {
			f.uses = p.unreachedUses(f.decl.Body)
		}
	}
	return p
}

// Import checks a measured package, and refuses any other. The checker goes on without those, and still resolves the
// calls between measured functions. That needs no build, and works whatever the toolchain's release.
func (p *program) Import(path string) (*types.Package, error) {
	pkg, measured := p.packages[path]
	if checked, begun := p.checked[path]; checked != nil {
		return checked, nil
	} else if begun || !measured {
		return nil, errors.New("not measured, or in an import cycle")
	}
	p.checked[path] = nil
	var files []*source
	var syntax []*ast.File
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
		// The compiler has said what is wrong with a file that does not parse, if any target needs it.
		if f, err := p.parse(path+"/"+name, filepath.Join(pkg.Dir, name)); err == nil {
			files, syntax = append(files, f), append(syntax, f.syntax)
		}
	}
	config := types.Config{Importer: p, FakeImportC: true, Error: func(error) {}}
	p.checked[path], _ = config.Check(path, p.fset, syntax, p.info)
	for _, f := range files {
		for _, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && fn.Name.Name != "_" {
				p.declare(path, f, fn)
			}
		}
	}
	return p.checked[path], nil
}

func (p *program) parse(name, disk string) (*source, error) {
	text, err := os.ReadFile(disk)
	if err != nil {
		return nil, err
	}
	f := &source{File: File{Name: name, Path: cmp.Or(relative(p.root, disk), name), Disk: disk, Source: string(text)}}
	if f.syntax, err = parser.ParseFile(p.fset, disk, text, parser.SkipObjectResolution); err != nil {
		return nil, err
	}
	f.tokens, f.lines, f.remapped = p.fset.File(f.syntax.Package), strings.Split(f.Source, "\n"), lineDirective.Match(text)
	if p.profile.files[name] == nil && !f.remapped {
		ast.Inspect(f.syntax, func(n ast.Node) bool {
			body, ok := n.(*ast.BlockStmt)
			if ok {
				p.profile.add(name, Block{Span: f.span(body), Statements: countStatements(body)})
			}
			return !ok
		})
	}
	f.Blocks, p.files[name] = p.profile.blocks(name), f
	return f, nil
}

func (p *program) declare(pkg string, file *source, decl *ast.FuncDecl) {
	span := file.span(decl)
	f := &function{pkg: pkg, file: file, decl: decl}
	f.Name, f.Place = file.syntax.Name.Name+"."+decl.Name.Name, Place{file.Path, span.Start.Line}
	if receiver := receiverName(decl); receiver != "" {
		f.Name = file.syntax.Name.Name + "." + receiver + "." + decl.Name.Name
	}
	for _, b := range file.Blocks[file.before(span.Start):file.before(span.End)] {
		f.Add(b)
	}
	p.functions = append(p.functions, f)
	if f.object, _ = p.info.Defs[decl.Name].(*types.Func); f.object != nil {
		p.byObject[f.object] = f
		if f.object.Signature().Recv() != nil {
			p.methods[decl.Name.Name] = append(p.methods[decl.Name.Name], f)
		}
	}
}

// unreachedUses returns the functions that a node names and that no input enters.
func (p *program) unreachedUses(node ast.Node) (used []*function) {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok {
			if object, ok := p.info.Uses[id].(*types.Func); ok {
				used = append(used, p.implementations(object.Origin())...)
			}
		}
	}
	return slices.DeleteFunc(used, func(f *function) bool { return f.Covered > 0 })
}

// implementations returns the functions that a call may lead to, which are several for a method of an interface.
func (p *program) implementations(object *types.Func) (found []*function) {
	if f := p.byObject[object]; f != nil {
		return []*function{f}
	}
	receiver := object.Signature().Recv()
	if receiver == nil || object.Pkg() == nil { // Every error has an Error method.
		return nil
	}
	iface, ok := receiver.Type().Underlying().(*types.Interface)
	for _, m := range p.methods[object.Name()] {
		if t := m.object.Signature().Recv().Type(); ok && (types.Implements(t, iface) || types.Implements(types.NewPointer(t), iface)) {
			found = append(found, m)
		}
	}
	return found
}

func (f *source) position(pos token.Pos) Position {
	p := f.tokens.PositionFor(pos, false)
	return Position{p.Line, p.Column}
}

func (f *source) span(n ast.Node) Span { return Span{f.position(n.Pos()), f.position(n.End())} }

// countStatements counts the statements inside a node, as the toolchain's coverage does.
func countStatements(node ast.Node) (count int) {
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.BlockStmt:
			count += len(n.List)
		case *ast.CaseClause:
			count += len(n.Body) - 1 // The clause itself is none.
		case *ast.CommClause:
			count += len(n.Body) - 1
		case *ast.IfStmt:
			if _, chained := n.Else.(*ast.IfStmt); chained {
				count++
			}
		}
	}
	return count
}

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return ""
	}
	name, _, _ := strings.Cut(strings.Trim(types.ExprString(decl.Recv.List[0].Type), "(*)"), "[")
	return name
}

// relative returns a path from root, with slashes, or "" if it lies outside.
func relative(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return ""
}
