package gosrc

import (
	"go/ast"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// inMemory returns a graph and a reader for packages of one file each, which are given by import path.
func inMemory(sources map[string]string) (toolchain.Graph, func(string) ([]byte, error)) {
	g := toolchain.Graph{}
	for path := range sources {
		g[path] = toolchain.Package{ImportPath: path, Dir: path, GoFiles: []string{"a.go"}}
	}
	return g, func(path string) ([]byte, error) {
		if source, ok := sources[filepath.Dir(path)]; ok && filepath.Base(path) == "a.go" {
			return []byte(source), nil
		}
		return nil, fs.ErrNotExist
	}
}

func mustLoad(t *testing.T, g toolchain.Graph, read func(string) ([]byte, error), paths ...string) *Program {
	t.Helper()
	p, err := Load(g, read, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func typeOf(f *File, name string) string { return f.Package.Scope().Lookup(name).Type().String() }

func TestLoadFromSource(t *testing.T) {
	g, read := inMemory(map[string]string{
		"app": `package app; import ("dep"; "lib"; "unlisted"); var A, B, C = lib.F, dep.V, unlisted.X`,
		"lib": `package lib; func F() int { return 1 }`,
		"dep": `package dep; type T int; var V T; var _ int = ""; func f() { undefined() }`,
	})
	p := mustLoad(t, g, read, "app", "lib")
	if len(p.Files) != 2 || p.Files[0].Package.Path() != "lib" {
		t.Fatalf("files %v, want lib's and then app's", p.Files)
	}
	lib, app := p.Files[0], p.Files[1]
	for name, want := range map[string]string{"A": "func() int", "B": "dep.T", "C": "invalid type"} {
		if got := typeOf(app, name); got != want {
			t.Errorf("%s has the type %s, want %s", name, got, want)
		}
	}
	for id, obj := range p.Info.Uses {
		if id.Name == "F" && obj != p.Info.Defs[lib.Funcs()[0].Name] {
			t.Error("app uses another lib.F than the one that was loaded")
		}
	}
	if len(p.Errors) != 1 || !strings.Contains(p.Errors[0].Msg, "unlisted") {
		t.Errorf("errors %v, want only the unlisted import", p.Errors)
	}
}

func TestLoadFromExportData(t *testing.T) {
	listed, err := (&toolchain.Tool{Path: "go"}).List(t.Context(), "-export", "io", "strings")
	if err != nil {
		t.Fatal(err)
	}
	// WriteTo mentions io.Writer, which must be the one that p imports.
	g, read := inMemory(map[string]string{"p": `package p; import ("io"; "strings"); var _ io.WriterTo = R; var R = strings.NewReader("")`})
	for _, dep := range listed {
		g[dep.ImportPath] = dep
	}
	if p := mustLoad(t, g, read, "p"); p.Errors != nil || typeOf(p.Files[0], "R") != "*strings.Reader" {
		t.Errorf("R has the type %s, with the errors %v", typeOf(p.Files[0], "R"), p.Errors)
	}
}

func TestLoadGoesOnPastBrokenPackages(t *testing.T) {
	g, read := inMemory(map[string]string{
		"a": `package a; import "b"; var V = b.V`, "b": `package b; import "a"; var V = a.V`, "cut": "package cut; func (",
	})
	g["gone"] = toolchain.Package{Dir: "gone", GoFiles: []string{"a.go"}}
	p, err := Load(g, read, "a", "b", "cut", "gone")
	if err == nil || !strings.HasPrefix(err.Error(), filepath.Join("cut", "a.go")) {
		t.Errorf("got %v, want the syntax error in cut", err)
	}
	if len(p.Files) != 2 || len(p.Errors) == 0 {
		t.Errorf("%d files with the errors %v, want those of the import cycle", len(p.Files), p.Errors)
	}
}

func TestRecheckSeesAChangeAcrossPackages(t *testing.T) {
	g, read := inMemory(map[string]string{"lib": "package lib; const N = 2", "app": `package app; import "lib"; var A [2]int = [lib.N]int{}`})
	p := mustLoad(t, g, read, "app", "lib")
	literal := p.Files[0].Syntax.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.BasicLit)
	literal.Value = "3"
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	errs := p.Recheck(info, func(f *File) *ast.File { return f.Syntax })
	if len(errs) != 1 || info.Types[literal].Value.String() != "3" {
		t.Errorf("N is %v with the errors %v, want 3 and an array that no longer fits", info.Types[literal].Value, errs)
	}
	if p.Errors != nil || p.Info.Types[literal].Value.String() != "2" {
		t.Error("the program's own types have changed")
	}
}
