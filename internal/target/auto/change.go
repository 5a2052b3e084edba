package auto

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Change is two revisions of a module.
type Change struct {
	Old, New *toolchain.Tool
	Lines    git.Changes // of the new one
}

// A revisions holds a program as it is and as it was, and the declarations in which they differ.
type revisions struct {
	*program
	old     *program
	changed map[*node]bool
	// causes names, for each function of the old program by its key, what has changed of it or of the values that it names.
	causes          map[string][]string
	changedPackages map[string]bool
}

// load reads both revisions of the packages that the patterns name, and the new tests of some targets.
func (c Change) load(ctx context.Context, patterns []string, written []target.Target) (*revisions, error) {
	r := &revisions{changed: map[*node]bool{}, causes: map[string][]string{}, changedPackages: map[string]bool{}}
	var err error
	if r.program, err = list(ctx, c.New, patterns); err != nil || len(r.wanted) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no package in %s", strings.Join(patterns, " ")))
	}
	var paths []string
	for _, pkg := range r.wanted {
		paths = append(paths, pkg.ImportPath)
	}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if r.old, err = list(ctx, c.Old, paths); err == nil {
			r.old.loadAll(nil)
		}
		return err
	})
	r.loadAll(written)
	if err := loading.Wait(); err != nil {
		return nil, fmt.Errorf("reading the old revision: %w", err)
	}
	r.findChanges(c.Lines)
	return r, nil
}

// Reaching reports which targets can reach code that has changed, their own included.
func (c Change) Reaching(ctx context.Context, targets []target.Target) (map[target.Key]bool, error) {
	written := slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return t.Draft != nil })
	r, err := c.load(ctx, c.New.AllPackages(), written)
	if err != nil {
		return nil, err
	}
	at := map[target.Call]*node{}
	for obj, f := range r.functions {
		at[f.call()] = r.node(obj)
	}
	reaching := map[target.Key]bool{}
	for _, t := range targets {
		root := at[target.Call{File: t.File, Line: t.Line}]
		reaching[t.Key] = root == nil || r.distance(root) >= 0
	}
	return reaching, nil
}

// calledByStandard matches the methods that the standard library calls through an interface.
var calledByStandard = regexp.MustCompile(`^(String|GoString|Error|Format|Unwrap|Is|As|(Unm|M)arshal\w+|Append(Text|Binary)|Gob\w+|Len|Less|Swap|Push|Pop|Read\w*|Write\w*|Close|Scan|Value|ServeHTTP)$`)

// distance returns how many declarations are nearer to the roots than any changed one, or -1 if they reach none.
func (r *revisions) distance(roots ...*node) int {
	reached := r.reach(roots...)
	var methods []*node
	for _, n := range reached {
		if name, ok := n.object.(*types.TypeName); ok {
			for _, m := range methodsOf(name) {
				if calledByStandard.MatchString(m.Name()) {
					methods = append(methods, r.node(m))
				}
			}
		}
	}
	// A type that has changed is seldom the cause, where its methods or the code around it have changed too.
	reached = append(reached, r.reach(methods...)...)
	if i := slices.IndexFunc(reached, func(n *node) bool { _, isType := n.object.(*types.TypeName); return r.changed[n] && !isType }); i >= 0 {
		return i
	} else if slices.ContainsFunc(reached, func(n *node) bool { return r.changed[n] }) {
		return len(reached)
	}
	return -1
}

// A declaration is what two revisions are compared by.
type declaration struct {
	object types.Object
	file   *gosrc.File
	syntax []ast.Node // its own, and for a variable any init that names it
	embeds bool
}

func keyOf(obj types.Object) string { return obj.Pkg().Path() + "." + localName(obj) }

func shortName(obj types.Object) string { return obj.Pkg().Name() + "." + localName(obj) }

// declarations returns the functions, variables and types of the packages that want accepts, by key.
func (p *program) declarations(want func(path string) bool) map[string]*declaration {
	all := map[string]*declaration{}
	var inits []*ast.FuncDecl
	for _, file := range p.Files {
		if !want(file.Package.Path()) {
			continue
		}
		add := func(name *ast.Ident, syntax ast.Node, docs ...*ast.CommentGroup) {
			if obj := p.Info.Defs[name]; obj != nil && p.node(obj) != nil {
				embeds := slices.ContainsFunc(docs, func(doc *ast.CommentGroup) bool { return doc != nil && strings.Contains(file.Text(doc), "//go:embed") })
				all[keyOf(obj)] = &declaration{obj, file, []ast.Node{syntax}, embeds}
			}
		}
		for _, decl := range file.Syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil && decl.Name.Name == "init" {
					inits = append(inits, decl)
				} else {
					add(decl.Name, decl)
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						add(spec.Name, spec)
					case *ast.ValueSpec:
						for _, name := range spec.Names {
							add(name, spec, decl.Doc, spec.Doc)
						}
					}
				}
			}
		}
	}
	for _, init := range inits {
		for _, n := range p.named(init) {
			if _, isVar := n.object.(*types.Var); isVar && all[keyOf(n.object)] != nil {
				all[keyOf(n.object)].syntax = append(all[keyOf(n.object)].syntax, init)
			}
		}
	}
	return all
}

// findChanges compares all that does not lie in one directory for both revisions, as a dependency of one version does.
// Tests have no old revision, so for them the changed lines decide.
func (r *revisions) findChanges(lines git.Changes) {
	mayDiffer := func(path string) bool { return r.graph[path].Dir != r.old.graph[path].Dir }
	now, before := r.declarations(mayDiffer), r.old.declarations(mayDiffer)
	for key, d := range now {
		var causes []string
		switch old := before[key]; {
		case d.file.IsTest():
			r.changed[r.node(d.object)] = lines.HasAny(d.file.Path, d.file.Line(d.syntax[0].Pos()), d.file.Line(d.syntax[0].End()))
			continue
		case old == nil || r.fingerprint(d) != r.old.fingerprint(old):
			causes = []string{shortName(d.object)}
		default:
			was := r.old.constantsIn(old)
			for name, value := range r.constantsIn(d) {
				if was[name] != value {
					causes = append(causes, name)
				}
			}
		}
		if len(causes) > 0 {
			r.changed[r.node(d.object)], r.changedPackages[d.object.Pkg().Path()], r.causes[key] = true, true, causes
		}
	}
	own := maps.Clone(r.causes)
	for obj := range r.old.functions {
		for _, used := range r.old.node(obj).uses {
			if _, isVar := used.object.(*types.Var); isVar {
				r.causes[keyOf(obj)] = slices.Concat(r.causes[keyOf(obj)], own[keyOf(used.object)])
			}
		}
	}
}

// fingerprint is the same for declarations that differ only in comments and layout, and in the values of constants.
func (p *program) fingerprint(d *declaration) string {
	var text strings.Builder
	pkg := p.graph[d.object.Pkg().Path()]
	var files []string
	if fn, ok := d.syntax[0].(*ast.FuncDecl); ok && fn.Body == nil {
		files = pkg.SFiles
	} else if d.embeds {
		files = pkg.EmbedFiles
	}
	for _, name := range files {
		data, _ := p.tool.ReadFile(filepath.Join(pkg.Dir, name)) // The build reports one that is missing.
		fmt.Fprint(&text, name, string(data))
	}
	for _, syntax := range d.syntax {
		file := d.file
		if !gosrc.Contains(file.Syntax, syntax.Pos()) {
			file = p.Files[slices.IndexFunc(p.Files, func(f *gosrc.File) bool { return gosrc.Contains(f.Syntax, syntax.Pos()) })]
		}
		writeTokens(&text, file.Text(syntax))
		loops, captures := false, false
		for n := range ast.Preorder(syntax) {
			switch n := n.(type) {
			case *ast.Ident:
				if imported, ok := p.Info.Uses[n].(*types.PkgName); ok {
					text.WriteString(imported.Imported().Path())
				}
			case *ast.ForStmt, *ast.RangeStmt:
				loops = true
			case *ast.FuncLit:
				captures = true
			case *ast.UnaryExpr:
				captures = captures || n.Op == token.AND
			}
		}
		if loops && captures && pkg.Module != nil { // Each turn has its own variables from Go 1.22.
			fmt.Fprint(&text, version.Compare("go"+pkg.Module.GoVersion, "go1.22") >= 0)
		}
	}
	return text.String()
}

func writeTokens(to *strings.Builder, code string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
		if tok != token.SEMICOLON && tok != token.COMMA {
			to.WriteString(tok.String() + text + " ")
		}
	}
}

// constantsIn returns the type and the value of each package's constant that a declaration names.
func (p *program) constantsIn(d *declaration) map[string]string {
	values := map[string]string{}
	for _, syntax := range d.syntax {
		for n := range ast.Preorder(syntax) {
			if id, ok := n.(*ast.Ident); ok {
				if c, ok := p.Info.Uses[id].(*types.Const); ok && c.Pkg() != nil && c.Parent() == c.Pkg().Scope() {
					values[shortName(c)] = c.Type().String() + c.Val().ExactString()
				}
			}
		}
	}
	return values
}

// before returns the old revision of a package's object, a method or a field of owner, or nil.
func (r *revisions) before(obj types.Object, owner *types.Named) types.Object {
	if obj.Pkg() == nil || r.graph[obj.Pkg().Path()].Standard {
		return obj
	}
	if owner == nil {
		if pkg := r.old.packages[obj.Pkg().Path()]; pkg != nil {
			return pkg.Scope().Lookup(obj.Name())
		}
		return nil
	}
	if old := r.before(owner.Obj(), nil); old != nil {
		member, _, _ := types.LookupFieldOrMethod(old.Type(), true, nil, obj.Name())
		return member
	}
	return nil
}

// isKept reports whether the old revision has an object too, with the same type.
func (r *revisions) isKept(obj types.Object, owner *types.Named) bool {
	old := r.before(obj, owner)
	return old != nil && typeText(old.Type()) == typeText(obj.Type())
}

// typeText is the same for a type in both revisions, whatever its parameters are called.
func typeText(t types.Type) string {
	text := spelling(t)
	if sig, ok := t.(*types.Signature); ok {
		text = fmt.Sprint(shape(sig), sig.Variadic())
	}
	return strings.ReplaceAll(text, "interface{}", "any")
}
