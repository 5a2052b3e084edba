package auto

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// importNames gives each package that a generated file may import a name of its own.
type importNames struct {
	listed toolchain.Graph
	byName map[string]string
	byPath map[string]string
}

// newImportNames names the likely packages now, so that no variable takes their names.
func newImportNames(graph toolchain.Graph, home toolchain.Package) *importNames {
	n := &importNames{listed: graph, byName: map[string]string{}, byPath: map[string]string{}}
	likely := slices.Concat(helpers, []string{home.ImportPath})
	for _, path := range graph[home.ImportPath].Imports {
		if !graph[path].Standard {
			likely = append(likely, path)
		}
	}
	for _, path := range likely {
		n.nameOf(path)
	}
	return n
}

func (n *importNames) nameOf(importPath string) string {
	if n.byPath[importPath] == "" {
		name := cmp.Or(n.listed[importPath].Name, "pkg")
		if name == "main" {
			name = "app"
		}
		for n.byName[name] != "" || slices.Contains(fixedNames, name) || types.Universe.Lookup(name) != nil {
			name += "pkg"
		}
		n.byName[name], n.byPath[importPath] = importPath, name
	}
	return n.byPath[importPath]
}

func (n *importNames) qualifier(pkg *types.Package) string { return n.nameOf(pkg.Path()) }

func (n *importNames) isPackageName(name string) bool { return n.byName[name] != "" }

// code returns the declaration of a draft's function.
func (d *draft) code() string {
	return fmt.Sprintf("// %s %s.\n//\n%s\nfunc %[1]s(f *testing.F) {\nf.Fuzz(func(t *testing.T%[4]s) {\n%[5]s\n})\n}\n",
		d.Name, d.doc, target.GeneratedComment, d.parameters(), strings.Join(d.lines, "\n"))
}

// parameters returns those of the fuzz function after its first, each after a comma.
func (d *draft) parameters() string {
	var params strings.Builder
	for _, p := range d.params {
		params.WriteString(", " + p.Name + " " + p.Type)
	}
	return params.String()
}

// newDraftPackage returns what the generator's drafts share, but for their files.
func (g *generator) newDraftPackage() *target.DraftPackage {
	shared := &target.DraftPackage{Files: map[string][]byte{}, HasTests: len(g.pkg.TestPaths()) > 0}
	for _, d := range g.drafts {
		for _, p := range d.params {
			if p.From != (target.Argument{}) && !slices.Contains(shared.Arguments, p.From) {
				shared.Arguments = append(shared.Arguments, p.From)
			}
		}
	}
	return shared
}

// writeFiles gives the drafts their files, and skips those that do not compile. The targets of each source file share
// one, which has its platform and its build constraint.
func (g *generator) writeFiles() {
	bySource := map[*gosrc.File][]string{}
	g.drafts = slices.DeleteFunc(g.drafts, func(d *draft) bool {
		err := g.compile(d)
		if err != nil {
			g.skip(d.subject, fmt.Errorf("its target does not compile: %w", err))
		}
		return err != nil
	})
	shared := g.newDraftPackage()
	for _, d := range g.drafts {
		file := d.subject.bodies[0].file
		d.Draft.DraftPackage, d.Draft.FileName = shared, fileName(file, g.pkg)
		bySource[file] = append(bySource[file], d.code())
	}
	for file, functions := range bySource {
		source, imports, _ := g.file(file.Constraint(), functions) // Each function has been through it.
		shared.Files[fileName(file, g.pkg)], shared.Imports = source, append(shared.Imports, imports...)
	}
	slices.Sort(shared.Imports)
	shared.Imports = slices.Compact(shared.Imports)
}

// fileName returns the name of the file for the targets of a source file, which may be another package's.
func fileName(source *gosrc.File, home toolchain.Package) string {
	stem := strings.TrimSuffix(filepath.Base(source.Path), ".go")
	if filepath.Dir(source.Path) != home.Dir {
		stem = source.Syntax.Name.Name + "_" + stem
	}
	if !strings.Contains(stem, "_") && gosrc.IsPlatform(stem) {
		stem += "_all" // After the prefix it would name a platform.
	}
	return "fuzzauto_" + stem + "_test.go"
}

// compile type-checks a draft by itself.
func (g *generator) compile(d *draft) error {
	source, imports, err := g.file("", []string{d.code()})
	if err != nil {
		return err
	}
	return g.checkFile(source, imports)
}

func (g *generator) checkFile(source []byte, imports []string) error {
	for _, path := range imports {
		if !mayImport(g.pkg.ImportPath, path) {
			return errors.New("it needs the internal package " + path)
		}
	}
	var e types.Error
	if errors.As(g.CheckFile(source, g.pkg.Module.Language()), &e) {
		return errors.New(e.Msg)
	}
	return nil
}

// file returns a formatted test file with the given functions, and what it imports.
func (g *generator) file(constraint string, functions []string) (source []byte, imports []string, err error) {
	return render(g.pkg.Name+"_test", constraint, "", strings.Join(functions, "\n"), g.byName, func(importPath string) string {
		return g.graph[importPath].Name
	})
}

// render returns a formatted file, and what it imports: those of the named packages that its code uses.
func render(pkg, constraint, comment, code string, byName map[string]string, ownName func(path string) string) ([]byte, []string, error) {
	parsed, err := gosrc.Parse("", []byte("package p\n"+code))
	if err != nil {
		return nil, nil, err
	}
	used := map[string]string{}
	for n := range ast.Preorder(parsed.Syntax) {
		if sel, ok := n.(*ast.SelectorExpr); ok && byName[types.ExprString(sel.X)] != "" {
			used[byName[types.ExprString(sel.X)]] = types.ExprString(sel.X)
		}
	}
	var groups [2]string
	imports := slices.Sorted(maps.Keys(used))
	for _, importPath := range imports {
		line := strconv.Quote(importPath) + "\n"
		if name := used[importPath]; name != path.Base(importPath) || name != ownName(importPath) {
			line = name + " " + line
		}
		if slices.Contains(helpers, importPath) {
			groups[0] += line
		} else {
			groups[1] += line
		}
	}
	if constraint != "" {
		constraint = "//go:build " + constraint + "\n\n"
	}
	source, err := format.Source(fmt.Appendf(nil, "%s%spackage %s\n\nimport (\n%s\n%s)\n\n%s", constraint, comment, pkg, groups[0], groups[1], code))
	return source, imports, err
}
