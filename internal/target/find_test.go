package target

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// module returns the go command in module m of testdata/module.txtar.
func module(t *testing.T) *toolchain.Tool {
	t.Helper()
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOWORK", "")
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir, dirErr := filepath.EvalSymlinks(t.TempDir())
	files, err := txtar.FS(archive)
	if err := errors.Join(dirErr, err, os.CopyFS(dir, files)); err != nil {
		t.Fatal(err)
	}
	tool, err := toolchain.Find(t.Context(), filepath.Join(dir, "m"))
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func TestFind(t *testing.T) {
	tool := module(t)
	l, err := Find(t.Context(), tool, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	in := func(name, file string, line int, limits Limits) Target {
		return Target{Key: Key{"m", name}, Dir: tool.Root, ModuleDir: tool.Root, File: filepath.Join(tool.Root, file), Line: line, Limits: limits}
	}
	targets := []Target{
		in("Fuzz", "m_test.go", 5, Limits{}),
		in("FuzzExternal", "x_test.go", 5, Limits{}),
		in("FuzzLimited", "m_test.go", 11, Limits{Timeout: 30 * time.Second, MaxLen: 1024}),
		in("FuzzRenamed", "renamed_test.go", 5, Limits{}),
	}
	if diff := cmp.Diff(targets, l.Targets); diff != "" {
		t.Errorf("targets (-want +got):\n%s", diff)
	}
	hidden := []Hidden{
		{Key: Key{"m", "FuzzSystem"}, Needs: "plan9"},
		{Key: Key{"m", "FuzzRacy"}, Needs: "race"},
		{Key: Key{"m", "FuzzSlow"}, Needs: "slow && !short"},
		{Key: Key{"m/only", "FuzzOnly"}, Needs: "slow"},
		{Key: Key{"other", "FuzzElsewhere"}, Module: filepath.Join(filepath.Dir(tool.Root), "other")},
	}
	if diff := cmp.Diff(hidden, l.Hidden); diff != "" {
		t.Errorf("hidden targets (-want +got):\n%s", diff)
	}
	broken := map[string]string{"m/comment": "c_test.go:5:1: //gnaw:timeout=soon: ", "m/syntax": "s_test.go:2:"}
	for _, b := range l.Broken {
		if !strings.Contains(b.Err.Error(), broken[b.Package]) || b.Missing {
			t.Errorf("%+v, want an error with %q", b, broken[b.Package])
		}
	}
	if len(l.Broken) != len(broken) {
		t.Errorf("broken packages: %v, want those of %v", l.Broken, broken)
	}
}

func TestTagsShowHiddenTargets(t *testing.T) {
	tool := module(t)
	tool.Tags = "slow,race"
	l, err := Find(t.Context(), tool, []string{".", "./only"}, regexp.MustCompile("Slow|Only|Racy"))
	if err != nil || len(l.Targets) != 3 || len(l.Hidden) != 0 {
		t.Errorf("got %+v, %v; want FuzzRacy, FuzzSlow and FuzzOnly, and none hidden", l, err)
	}
}

func TestFindingNothingIsAnError(t *testing.T) {
	tool := module(t)
	for _, tt := range []struct{ pattern, filter, want string }{
		{"./empty", "", "no fuzz target in ./empty: write a func FuzzXxx"},
		{"./old", "", "`gnaw run --engine gofuzz`"},
		{".", "Nothing", "--target \"Nothing\" matches none of the 4 targets in .: `gnaw list`"},
		{".", "Slow", "pass --tags"},
	} {
		_, err := Find(t.Context(), tool, []string{tt.pattern}, regexp.MustCompile(tt.filter))
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
	if l, err := Search(t.Context(), tool, []string{"./missing"}); err != nil || len(l.Broken) != 1 || !l.Broken[0].Missing {
		t.Errorf("a missing package gives %+v, %v", l, err)
	}
}

func TestSearchGoFuzzSetsItsTag(t *testing.T) {
	l, err := SearchGoFuzz(t.Context(), module(t), []string{".", "./old"})
	if err != nil || len(l.Targets) != 1 || l.Targets[0].Key != (Key{"m/old", "Fuzz"}) || !l.Targets[0].GoFuzz {
		t.Errorf("got %+v, %v; want only m/old.Fuzz", l, err)
	}
}

func TestAFilterSeesThePackageOnlyIfItSpellsOneOut(t *testing.T) {
	key := Key{"example.com/m/sub", "FuzzParse"}
	for filter, want := range map[string]bool{"Parse": true, "^FuzzParse$": true, "sub": false, "/sub": true, `sub\.Fuzz`: true, "/other": false} {
		if got := key.Matches(regexp.MustCompile(filter)); got != want {
			t.Errorf("%s matches: %v, want %v", filter, got, want)
		}
	}
}
