package auto

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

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
			file = p.FileOf(syntax)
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
			fmt.Fprint(&text, version.Compare(pkg.Module.Language(), "go1.22") >= 0)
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
