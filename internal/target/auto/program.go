package auto

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// helpers are the standard packages that generated code may import, whether or not the module does.
var helpers = []string{
	"bufio", "bytes", "context", "encoding/json", "fmt", "io", "log", "log/slog", "net/http", "net/http/httptest", "net/url",
	"reflect", "strings", "testing", "time",
}

// A program is the packages to generate targets for, with all that they import outside the standard library.
type program struct {
	*gosrc.Program
	*callGraph
	tool     *toolchain.Tool
	graph    toolchain.Graph
	wanted   []toolchain.Package
	packages map[string]*types.Package

	functions map[*types.Func]*function
	docs      map[types.Object]*ast.CommentGroup // of types, and of the methods of interfaces

	hides     func(types.Object) bool // if not nil, says which exported declarations no target may name
	written   []*node                 // the targets that a person wrote
	isLibrary bool                    // the module has a package that other modules can import
}

// A function is a declaration of the program's.
type function struct {
	*ast.FuncDecl
	file *gosrc.File
}

func (f *function) call() target.Call {
	return target.Call{File: f.file.Path, Line: f.file.Line(f.Pos())}
}

// list finds the packages that the patterns name, those in the directories below, where options and extensions often
// are, and all that they import. So a package gets the same targets however it is named.
func list(ctx context.Context, tool *toolchain.Tool, patterns []string) (*program, error) {
	p := &program{tool: tool, graph: toolchain.Graph{}, packages: map[string]*types.Package{}}
	all, err := tool.List(ctx, append([]string{"-find", "--"}, tool.AllPackages()...)...)
	if err != nil {
		return nil, err
	}
	if p.wanted, err = tool.List(ctx, append([]string{"-find", "--"}, patterns...)...); err != nil {
		return nil, err
	}
	p.wanted = slices.DeleteFunc(p.wanted, func(pkg toolchain.Package) bool { return len(pkg.SourcePaths()) == 0 })
	roots := slices.Clone(helpers)
	for _, pkg := range slices.Concat(p.wanted, all) {
		if slices.ContainsFunc(p.wanted, func(above toolchain.Package) bool { return isBelow(pkg, above) }) {
			roots = append(roots, pkg.ImportPath)
		}
		p.isLibrary = p.isLibrary || pkg.Name != "main" && !isInternal(pkg.ImportPath) && len(pkg.SourcePaths()) > 0
	}
	listed, err := tool.List(ctx, append([]string{"-deps", "--"}, roots...)...)
	for _, pkg := range listed {
		p.graph[pkg.ImportPath] = pkg
	}
	for i, pkg := range p.wanted {
		if pkg.Standard { // It is then read like any other.
			p.wanted[i].Standard, p.wanted[i].Module = false, &toolchain.Module{Path: "std", GoVersion: strings.TrimPrefix(tool.Version, "go")}
			p.graph[pkg.ImportPath] = p.wanted[i]
		}
	}
	return p, err
}

func (p *program) wantedPaths() (paths []string) {
	for _, pkg := range p.wanted {
		paths = append(paths, pkg.ImportPath)
	}
	return paths
}

// loadAll reads the code of every package outside the standard library, and the tests of those with written targets.
// What only tests import is left out, since it leads to none of the module's code.
func (p *program) loadAll(written []target.Target) {
	for _, t := range written {
		if _, added := p.graph[t.Package+"_test"]; !added {
			p.graph.AddTests(t.Package)
		}
	}
	p.load(slices.DeleteFunc(slices.Sorted(maps.Keys(p.graph)), func(path string) bool { return p.graph[path].Standard }))
	for obj, f := range p.functions {
		if f.file.IsTest() && gosrc.IsFuzzTarget(f.FuncDecl) && !strings.HasPrefix(obj.Name(), target.GeneratedPrefix) {
			p.written = append(p.written, p.node(obj))
		}
	}
}

// load reads the code of the packages at the given paths, and only the declarations of the others.
func (p *program) load(paths []string) {
	p.Program, _ = gosrc.Load(p.graph, p.tool.ReadFile, paths...) // See problem.
	p.index()
	p.callGraph = newCallGraph(p.Program)
}

func (p *program) index() {
	p.functions, p.docs = map[*types.Func]*function{}, map[types.Object]*ast.CommentGroup{}
	for _, file := range p.Files {
		p.packages[file.Package.Path()] = file.Package
		ast.Inspect(file.Syntax, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if obj, ok := p.Info.Defs[n.Name].(*types.Func); ok {
					p.functions[obj] = &function{n, file}
				}
				return false
			case *ast.GenDecl:
				if len(n.Specs) == 1 {
					if spec, ok := n.Specs[0].(*ast.TypeSpec); ok {
						p.docs[p.Info.Defs[spec.Name]] = n.Doc
					}
				}
			case *ast.Field:
				if n.Doc != nil && len(n.Names) == 1 {
					p.docs[p.Info.Defs[n.Names[0]]] = n.Doc
				}
			}
			return true
		})
	}
}

// problem returns why a package cannot be built, as far as the go command's listing tells, or nil.
func (p *program) problem(pkg toolchain.Package) (err error) {
	for _, path := range append([]string{pkg.ImportPath}, p.graph[pkg.ImportPath].Deps...) {
		if e := p.graph[path].Error; e != nil {
			return errors.New("the package does not build:\n" + e.Err)
		}
	}
	for _, path := range pkg.SourcePaths() {
		if !slices.ContainsFunc(p.Files, func(f *gosrc.File) bool { return f.Path == path }) {
			_, err := gosrc.Read(p.tool, path)
			return fmt.Errorf("the package does not build:\n%w", err)
		}
	}
	return nil
}

// exported returns a package's exported declarations outside its tests, in the order of their names.
func (p *program) exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() && !p.inTest(obj) && (p.hides == nil || !p.hides(obj)) {
			objects = append(objects, obj)
		}
	}
	return objects
}

func (p *program) inTest(obj types.Object) bool {
	return strings.HasSuffix(p.Fset.PositionFor(obj.Pos(), false).Filename, "_test.go")
}

// isOwn reports whether an object belongs to the given module.
func (p *program) isOwn(obj types.Object, module *toolchain.Module) bool {
	if obj.Pkg() == nil {
		return false
	}
	own := p.graph[obj.Pkg().Path()].Module
	return own != nil && module != nil && own.Path == module.Path
}

func isBelow(pkg, above toolchain.Package) bool {
	return strings.HasPrefix(pkg.Dir+string(filepath.Separator), above.Dir+string(filepath.Separator))
}

func isInternal(path string) bool { return strings.Contains("/"+path+"/", "/internal/") }

// mayImport reports whether the tests of one package may import another.
func mayImport(from, to string) bool {
	at := strings.LastIndex("/"+to+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(from+"/", to[:at])
}
