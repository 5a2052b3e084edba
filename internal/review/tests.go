package review

import (
	"context"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// neededTests returns a package's test files by name, cut down to what one target needs. The other tests are likely to
// use code that an old revision lacks. Lines keep their numbers.
func neededTests(ctx context.Context, tool *toolchain.Tool, t target.Target) (map[string][]byte, error) {
	graph, err := tool.Graph(ctx, t.Package)
	if err != nil {
		return nil, err
	}
	var files []*gosrc.File
	for _, path := range graph[t.Package].TestPaths() {
		f, err := gosrc.Read(tool, path)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	kept := neededDecls(files, t.Name)
	sources := map[string][]byte{}
	for _, f := range files {
		var edits []gosrc.Edit
		mentioned := map[string]bool{}
		for _, decl := range f.Syntax.Decls {
			if kept[decl] {
				addNames(mentioned, decl)
			} else if !isImport(decl) {
				edits = append(edits, blank(f, decl))
			}
		}
		for _, spec := range f.Syntax.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
			name := graph[path].Name
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if !mentioned[name] && name != "_" && name != "." {
				edits = append(edits, f.Replace(spec, `_ "unsafe"`))
			}
		}
		if len(mentioned) > 0 {
			sources[filepath.Base(f.Path)] = []byte(gosrc.Apply(f.Source, edits...))
		}
	}
	return sources, nil
}

// neededDecls returns the declarations that a function names, directly or not, going by names alone.
func neededDecls(files []*gosrc.File, function string) map[ast.Decl]bool {
	kept, needed := map[ast.Decl]bool{}, map[string]bool{function: true, "TestMain": true, "init": true}
	for grew := true; grew; {
		grew = false
		for _, f := range files {
			for _, decl := range f.Syntax.Decls {
				if !kept[decl] && slices.ContainsFunc(declaredNames(decl), func(name string) bool { return needed[name] }) {
					kept[decl], grew = true, true
					addNames(needed, decl)
				}
			}
		}
	}
	return kept
}

// declaredNames gives a method the name of its type.
func declaredNames(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		name, _, _ := strings.Cut(gosrc.FuncName(decl), ".")
		return []string{name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// addNames adds the names in a declaration that are not after a dot.
func addNames(names map[string]bool, root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names[n.Name] = true
		case *ast.SelectorExpr:
			// An external test may use what an internal one exports for it.
			names[n.Sel.Name] = names[n.Sel.Name] || n.Sel.IsExported()
			addNames(names, n.X)
			return false
		}
		return true
	})
}

func isImport(decl ast.Decl) bool {
	gen, ok := decl.(*ast.GenDecl)
	return ok && gen.Tok == token.IMPORT
}

// blank removes a declaration with its comment, which may be a directive, and keeps its line breaks.
func blank(f *gosrc.File, decl ast.Decl) gosrc.Edit {
	var span ast.Node = decl
	if gen, ok := decl.(*ast.GenDecl); ok && gen.Doc != nil {
		span = gosrc.Span(gen.Doc.Pos(), gen.End())
	}
	return f.Replace(span, strings.Repeat("\n", strings.Count(f.Text(span), "\n")))
}
