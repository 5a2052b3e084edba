package toolchain

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// extract writes a txtar archive to a new directory, and keeps the user's settings from the go command.
func extract(t *testing.T, archive string) string {
	t.Helper()
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOWORK", "")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	files, fsErr := txtar.FS(txtar.Parse([]byte(archive)))
	if err := errors.Join(err, fsErr, os.CopyFS(dir, files)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func find(t *testing.T, dir ...string) *Tool {
	t.Helper()
	tool, err := Find(t.Context(), filepath.Join(dir...))
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func checkList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func TestOneModule(t *testing.T) {
	dir := extract(t, "-- m/go.mod --\nmodule m\n-- m/sub/a.go --\npackage sub\n")
	tool := find(t, dir, "m", "sub")
	if want := filepath.Join(dir, "m"); tool.Root != want || tool.Work != "" {
		t.Errorf("Root = %s and Work = %q, want %s and none", tool.Root, tool.Work, want)
	}
	checkList(t, "no pattern", tool.Patterns(nil), "./...")
	checkList(t, "given patterns", tool.Patterns([]string{"./a", "b"}), "./a", "b")
	checkList(t, "AllPackages", tool.AllPackages(), filepath.Join(dir, "m", "..."))
	checkList(t, "OtherModules", tool.OtherModules())
	if got := tool.Relative(filepath.Join(tool.Dir, "a.go")); got != "sub/a.go" {
		t.Errorf("Relative = %s, want sub/a.go", got)
	}
	if _, err := Find(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "go mod init") {
		t.Errorf("outside a module: %v, want advice to start one", err)
	}
}

func TestWorkspace(t *testing.T) {
	dir := extract(t, `
-- go.work --
go 1.18
use ./a
use ./group/b
-- a/go.mod --
module a
go 1.18
-- group/b/go.mod --
module b
go 1.18
`)
	a, b := filepath.Join(dir, "a", "..."), filepath.Join(dir, "group", "b", "...")

	top := find(t, dir)
	checkList(t, "at the top, Root and Work", []string{top.Root, top.Work}, dir, filepath.Join(dir, "go.work"))
	checkList(t, "at the top, ./...", top.Patterns([]string{"./..."}), "./a/...", "./group/b/...")
	checkList(t, "at the top, AllPackages", top.AllPackages(), a, b)

	group := find(t, dir, "group")
	checkList(t, "between modules, no pattern", group.Patterns(nil), "./b/...")
	checkList(t, "between modules, AllPackages", group.AllPackages(), a, b)

	inside := find(t, dir, "a")
	checkList(t, "in a module, no pattern", inside.Patterns(nil), "./...")
	checkList(t, "in a module, AllPackages", inside.AllPackages(), a)
	checkList(t, "in a module, OtherModules", inside.OtherModules(), b)

	t.Setenv("GOWORK", "off")
	checkList(t, "with GOWORK=off, OtherModules", find(t, dir, "a").OtherModules())
}

func TestTags(t *testing.T) {
	for _, tt := range []struct {
		goflags, tags, extra string
		want                 string // the flags, which are not needed where GOFLAGS says it all
	}{
		{"", "", "", ""},
		{"-tags=a", "", "", ""},
		{"-tags=a,b", "", "x", "-tags=a,b,x"},
		{"-tags=a", "mine", "x", "-tags=mine,x"},
		{"-tags=a -race --tags=last", "", "x", "-tags=last,x"},
		{`'-tags=a b' "-ldflags=-X -tags=no"`, "", "x", "-tags=a,b,x"},
	} {
		tool := &Tool{Flags: tt.goflags, Options: Options{Tags: tt.tags}}
		if got := strings.Join(tool.TagFlags(strings.Fields(tt.extra)...), " "); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}

func TestAtLeast(t *testing.T) {
	for version, want := range map[string]bool{"go1.9": false, "go1.20.14": false, "go1.21rc1": true, "go1.21.0": true, "go1.26.8": true} {
		if got := (&Tool{Version: version}).AtLeast("go1.21"); got != want {
			t.Errorf("%s is at least go1.21: %v, want %v", version, got, want)
		}
	}
}

func TestOverlay(t *testing.T) {
	dir := extract(t, `
-- go.mod --
module m
-- my overlay.json --
{"Replace": {"replaced.go": "other.txt", "./added.go": "other.txt", "deleted.go": "", "sub/far.go": "other.txt"}}
-- other.txt --
other
-- plain.go --
plain
-- replaced.go --
-- deleted.go --
-- _ignored.go --
-- dir.go/file --
`)
	t.Setenv("GOFLAGS", "'-overlay=my overlay.json'")
	tool := find(t, dir)
	at := func(name string) string { return filepath.Join(dir, name) }
	for name, want := range map[string]string{"plain.go": "plain\n", "replaced.go": "other\n", "added.go": "other\n"} {
		if got, err := tool.ReadFile(at(name)); string(got) != want {
			t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := tool.ReadFile(at("deleted.go")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a deleted file: %v", err)
	}
	files, err := tool.GoFiles(dir)
	if err != nil {
		t.Fatal(err)
	}
	checkList(t, "GoFiles", files, at("added.go"), at("plain.go"), at("replaced.go"))

	t.Setenv("GOFLAGS", "-overlay=other.txt")
	if _, err := Find(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "overlay") {
		t.Errorf("an overlay that is not JSON: %v, want an error that names it", err)
	}
}

func TestGraph(t *testing.T) {
	// Package back imports p, so the go command lists it only as compiled for p's tests.
	tool := find(t, extract(t, `
-- go.mod --
module m
-- p/p.go --
package p; import _ "m/near"
-- p/p_test.go --
package p; import _ "m/helper"
-- p/x_test.go --
package p_test; import _ "m/back"
-- near/a.go --
package near; import _ "m/far"
-- near/a_test.go --
package near; import _ "m/unused"
-- back/a.go --
package back; import (_ "m/p"; _ "m/far")
-- helper/a.go --
package helper; import _ "m/pruned"
-- far/a.go --
package far
-- pruned/a.go --
package pruned
-- unused/a.go --
package unused
`))
	g, err := tool.Graph(t.Context(), "./p", "./near")
	if err != nil {
		t.Fatal(err)
	}
	var visited []string
	g.Walk("m/p", func(p Package) bool {
		visited = append(visited, p.ImportPath)
		return p.Name != "helper"
	})
	checkList(t, "the walk", visited, "m/p", "m/near", "m/helper", "m/back", "m/far")
	for path := range g {
		if strings.HasPrefix(path, "m/") && strings.Contains(path, "test") {
			t.Errorf("the graph holds %s, which go test makes up", path)
		}
	}
	checkList(t, "the plain package", g["m/p"].GoFiles, "p.go")
	g.AddTests("m/p")
	checkList(t, "with its tests", g["m/p"].GoFiles, "p.go", "p_test.go")
	checkList(t, "the external tests", g["m/p_test"].SourcePaths(), filepath.Join(tool.Root, "p", "x_test.go"))
}
