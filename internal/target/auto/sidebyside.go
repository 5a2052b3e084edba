package auto

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/oldcopy"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// bothRevisions makes what a binary needs to hold both revisions of a program: the old one's copy, package compare, and
// the calls of that package's probes in each.
type bothRevisions struct {
	*revisions
	copy      *oldcopy.Copy
	library   string // the import path of package compare
	journal   string
	accessors map[*types.TypeName][]*types.Func

	shared     map[string][]byte // the files that every binary has, by path
	causeNames []string
	statements []Statement
}

func newBothRevisions(r *revisions, module *toolchain.Module, lines git.Changes, journal string) *bothRevisions {
	b := &bothRevisions{
		revisions: r, copy: oldcopy.New(r.old.tool, r.old.graph, module), library: module.Path + "/" + target.ComparePackage,
		journal: journal, accessors: map[*types.TypeName][]*types.Func{}, shared: map[string][]byte{},
		causeNames: slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(r.causes))...)))),
	}
	for _, file := range r.Files {
		if pkg := r.graph[file.Package.Path()]; pkg.InMainModule() && r.changedPackages[pkg.ImportPath] {
			if edits := b.probeStatements(file, lines); len(edits) > 0 {
				b.shared[file.Path] = []byte(gosrc.Apply(file.Source, b.withImport(file, edits)...))
			}
		}
	}
	dir := filepath.Join(module.Dir, target.ComparePackage)
	// The user's module may be of an older Go.
	const header = "//go:build go1.25\n\n"
	files, _ := internal.CompareSources.ReadDir("target/compare") // They are embedded.
	for _, file := range files {
		if source, _ := internal.CompareSources.ReadFile("target/compare/" + file.Name()); !strings.HasSuffix(file.Name(), "_test.go") {
			b.shared[filepath.Join(dir, file.Name())] = append([]byte(header), source...)
		}
	}
	table := strings.Replace(fmt.Sprintf("%#v", append([]string{}, b.causeNames...)), "[]", "[...]", 1)
	b.shared[filepath.Join(dir, "table.go")] = fmt.Appendf(nil, "package compare\n\nvar causes = %s\n\nconst statements = %d\n", table, len(b.statements))
	return b
}

// withImport adds the import of package compare to a file's edits, if there are any.
func (b *bothRevisions) withImport(file *gosrc.File, edits []gosrc.Edit) []gosrc.Edit {
	if len(edits) == 0 {
		return nil
	}
	return append(edits, file.Import(target.ComparePackage, b.library))
}

// probeStatements numbers the statements of changed functions that have code on a changed line.
func (b *bothRevisions) probeStatements(file *gosrc.File, lines git.Changes) (edits []gosrc.Edit) {
	numbers := map[ast.Node]int{}
	for _, fn := range file.Funcs() {
		if fn.Body == nil || fn.Name.Name != "init" && !b.changed[b.node(b.Info.Defs[fn.Name])] {
			continue
		}
		ast.PreorderStack(fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			line := file.Line(n.Pos())
			stmt := innermostStatement(append(stack, n))
			if _, isBlock := n.(*ast.BlockStmt); isBlock || stmt == nil || !lines.HasLine(file.Path, line) {
				return true
			}
			if _, known := numbers[stmt]; !known {
				numbers[stmt], b.statements = len(b.statements), append(b.statements, Statement{File: file.Path})
				at := stmt.Pos()
				switch clause := stmt.(type) {
				case *ast.CaseClause:
					at = clause.Colon + 1
				case *ast.CommClause:
					at = clause.Colon + 1
				}
				edits = append(edits, file.Insert(at, fmt.Sprintf("%s.Reached(%d); ", target.ComparePackage, numbers[stmt])))
			}
			if s := &b.statements[numbers[stmt]]; !slices.Contains(s.Lines, line) {
				s.Lines = append(s.Lines, line)
			}
			return true
		})
	}
	return edits
}

// innermostStatement returns the last node of a stack that is in a list of statements or of clauses, or nil.
func innermostStatement(stack []ast.Node) ast.Node {
	for i := len(stack) - 1; i > 0; i-- {
		stmt, _ := stack[i].(ast.Stmt)
		switch parent := stack[i-1].(type) {
		case *ast.BlockStmt:
			return stack[i]
		case *ast.CaseClause:
			if stmt != nil {
				return stmt
			}
		case *ast.CommClause:
			if stmt != nil && stmt != parent.Comm {
				return stmt
			}
		}
	}
	return nil
}

// probeCauses makes each function of an old file say which changes it runs into. Up to the first of those, the two
// revisions do the same.
func (b *bothRevisions) probeCauses(file *gosrc.File, pkg toolchain.Package) (edits []gosrc.Edit) {
	for _, fn := range file.Funcs() {
		for _, name := range b.causes[pkg.ImportPath+"."+gosrc.FuncName(fn)] {
			if fn.Body != nil {
				edits = append(edits, file.Insert(fn.Body.Lbrace+1, fmt.Sprintf("%s.Entered(%d);", target.ComparePackage, slices.Index(b.causeNames, name))))
			}
		}
	}
	return b.withImport(file, edits)
}

// The files of a package's comparisons. The scripts of both revisions have the same text, and differ in their imports.
const (
	afterFile  = "gnawdiff_test.go"
	beforeFile = "gnawdiff_before_test.go"
)

// writeComparisons gives the drafts their files, and skips those that do not compile in both revisions.
func (g *generator) writeComparisons() error {
	b := g.comparing
	g.drafts = slices.DeleteFunc(g.drafts, func(d *draft) bool {
		source, imports := d.plain("")
		err := g.checkFile(source, imports)
		var e types.Error
		if errors.As(b.old.CheckFile(source, g.pkg.Module.Language()), &e) && err == nil {
			err = errors.New("in the old revision, " + e.Msg)
		}
		if err != nil {
			g.skip(d.subject, fmt.Errorf("its call does not compile: %w", err))
		}
		return err != nil
	})
	slices.SortStableFunc(g.skipped, func(x, y target.Skipped) int { return strings.Compare(x.Func, y.Func) })
	if len(g.drafts) == 0 {
		return nil
	}
	shared := g.newDraftPackage()
	before := []string{}
	after := []string{fmt.Sprintf("var _ = %s.OpenJournal(%q, %#o)\n\nvar gnawAccessors = %#v\n", target.ComparePackage, b.journal, target.OwnFileMode, g.accessorNames())}
	for _, d := range g.drafts {
		d.Draft.DraftPackage, d.Draft.FileName = shared, fileName(d.subject.bodies[0].file, g.pkg)
		before, after = append(before, d.side(target.BeforePrefix)), append(after, d.side(target.AfterPrefix), d.check())
	}
	names, oldNames := maps.Clone(g.byName), map[string]string{}
	for name, importPath := range g.byName {
		oldNames[name] = b.copy.Path(importPath)
	}
	names[target.ComparePackage], oldNames[target.ComparePackage] = b.library, b.library
	unnamed := func(string) string { return "" }
	// Each function has been through it.
	shared.Files[afterFile], shared.Imports, _ = render(g.pkg.Name+"_test", "", "", strings.Join(after, "\n"), names, unnamed)
	shared.Files[beforeFile], _, _ = render(g.pkg.Name+"_test", "", "", strings.Join(before, "\n"), oldNames, unnamed)
	shared.Imports = slices.DeleteFunc(shared.Imports, func(importPath string) bool { return importPath == b.library })
	shared.Overlay = maps.Clone(b.shared)
	return b.copy.Add(shared.Overlay, shared.Imports, b.probeCauses)
}

// accessorNames returns [compare.Function.Accessors] for the module's types that the drafts can reach.
func (g *generator) accessorNames() map[string][]string {
	var roots []*node
	for _, d := range g.drafts {
		roots = append(roots, d.roots...)
		for result := range d.subject.sig.Results().Variables() {
			if named := namedOf(result.Type()); named != nil {
				roots = append(roots, g.node(named.Obj()))
			}
		}
	}
	names := map[string][]string{}
	for _, n := range g.reach(roots...) {
		named, _ := n.object.Type().(*types.Named)
		if _, isType := n.object.(*types.TypeName); isType && named != nil && g.isOwn(n.object, g.pkg.Module) && !types.IsInterface(named) {
			names[shortName(n.object)] = []string{}
			for _, m := range g.accessorsOf(named) {
				names[shortName(n.object)] = append(names[shortName(n.object)], m.Name())
			}
		}
	}
	return names
}

// side returns the function that runs a draft's call in one revision.
func (d *draft) side(prefix string) string {
	lines := append(slices.Clone(d.lines), "t.Begin()", d.observed.assignment(d.observed.results))
	for _, name := range slices.Concat(d.observed.results, d.observed.others) {
		lines = append(lines, fmt.Sprintf("t.Keep(%q, &%[1]s)", name))
	}
	return fmt.Sprintf("func %s%s(t *%s.Call%s) {\n%s\n}\n", prefix, d.Name, target.ComparePackage, d.parameters(), strings.Join(lines, "\n"))
}

func (o observation) assignment(variables []string) string {
	switch {
	case len(variables) == 0:
		return o.call
	case !slices.ContainsFunc(variables, func(name string) bool { return name != "_" }):
		return strings.Join(variables, ", ") + " = " + o.call
	}
	return strings.Join(variables, ", ") + " := " + o.call
}

// check returns the fuzz target, which gives each revision its own copy of the input.
func (d *draft) check() string {
	var args strings.Builder
	for _, p := range d.params {
		if p.Type == "[]byte" {
			fmt.Fprintf(&args, ", append(make([]byte, 0, len(%s)), %[1]s...)", p.Name)
		} else {
			args.WriteString(", " + p.Name)
		}
	}
	return fmt.Sprintf(`func %[1]s(f *testing.F) {
		gnawFunction := &%[2]s.Function{Name: %[8]q, Accessors: gnawAccessors, ErrorText: %[3]t}
		f.Fuzz(func(t *testing.T%[4]s) {
			gnawFunction.Check(t, func(t *%[2]s.Call) { %[5]s%[1]s(t%[7]s) }, func(t *%[2]s.Call) { %[6]s%[1]s(t%[7]s) })
		})
	}
	`, d.Name, target.ComparePackage, d.tool.ErrorText, d.parameters(), target.BeforePrefix, target.AfterPrefix, &args, d.Key.String())
}

// plain implements [target.Comparison.Plain].
func (d *draft) plain(check string) (source []byte, imports []string) {
	variables := slices.Clone(d.observed.results)
	for i, name := range variables {
		if !regexp.MustCompile(`\b` + name + `\b`).MatchString(check) {
			variables[i] = "_"
		}
	}
	before, after, _ := strings.Cut(check, target.CallMark)
	if after == "" {
		before, after = "", before
	}
	lines := slices.Concat(d.lines, []string{before + d.observed.assignment(variables), after})
	code := fmt.Sprintf("func %s(f *testing.F) {\nf.Fuzz(func(t *testing.T%s) {\n%s\n})\n}\n", d.Name, d.parameters(), strings.TrimSpace(strings.Join(lines, "\n")))
	source, imports, _ = d.file(d.subject.bodies[0].file.Constraint(), []string{code}) // Without a file nothing compiles.
	return source, imports
}
