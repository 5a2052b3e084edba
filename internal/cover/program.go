package cover

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A program is the measured source, with its coverage and enough of its types to tell what calls what.
type program struct {
	root      string
	packages  toolchain.Graph
	profile   mergedProfile
	info      *types.Info
	files     map[string]*source // by [File.Name]
	functions []*function
	byObject  map[types.Object]*function
	methods   map[string][]*function // by name
}

// A source is a parsed file.
type source struct {
	File
	parsed *gosrc.File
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
//
// No other package is read: the calls between measured functions resolve without them. That needs no build, and works
// whatever the toolchain's release.
func load(root string, packages toolchain.Graph, profile mergedProfile) *program {
	// The compiler has said what is wrong with a file that does not parse, if any target needs it.
	loaded, _ := gosrc.Load(packages, os.ReadFile, slices.Sorted(maps.Keys(packages))...)
	p := &program{
		root: root, packages: packages, profile: profile, info: loaded.Info,
		files:    map[string]*source{},
		byObject: map[types.Object]*function{},
		methods:  map[string][]*function{},
	}
	for _, f := range loaded.Files {
		p.addFile(f)
	}
	for _, f := range p.functions {
		if f.Covered == 0 {
			f.uses = p.unreachedUses(f.decl.Body)
		}
	}
	return p
}

func (p *program) addFile(parsed *gosrc.File) {
	name := parsed.Package.Path() + "/" + filepath.Base(parsed.Path)
	shown, inside := toolchain.Inside(p.root, parsed.Path)
	if !inside {
		shown = name
	}
	f := &source{
		File:   File{Name: name, Path: shown, Disk: parsed.Path, Source: parsed.Source},
		parsed: parsed, lines: strings.Split(parsed.Source, "\n"), remapped: lineDirective.MatchString(parsed.Source),
	}
	if p.profile[name] == nil && !f.remapped {
		ast.Inspect(parsed.Syntax, func(n ast.Node) bool {
			body, ok := n.(*ast.BlockStmt)
			if ok {
				p.profile.add(name, Block{Span: f.span(body), Statements: gosrc.CountStatements(body)})
			}
			return !ok
		})
	}
	f.Blocks, p.files[name] = p.profile.blocks(name), f
	for _, fn := range parsed.Funcs() {
		if fn.Body != nil && fn.Name.Name != "_" {
			p.declare(f, fn)
		}
	}
}

func (p *program) declare(file *source, decl *ast.FuncDecl) {
	span := file.span(decl)
	f := &function{pkg: file.parsed.Package.Path(), file: file, decl: decl}
	f.Name, f.Place = file.parsed.Syntax.Name.Name+"."+gosrc.FuncName(decl), Place{file.Path, span.Start.Line}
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
	p := f.parsed.Position(pos)
	return Position{p.Line, p.Column}
}

func (f *source) span(n ast.Node) Span { return Span{f.position(n.Pos()), f.position(n.End())} }
