package gosrc

import (
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

func mustParse(t *testing.T, source string) *File {
	t.Helper()
	f, err := Parse("p.go", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestReadGoesThroughTheOverlay(t *testing.T) {
	path, other := filepath.Join(t.TempDir(), "p.go"), filepath.Join(t.TempDir(), "other")
	if err := os.WriteFile(other, []byte("package p\nfunc Whole() {}\nfunc Cut("), 0o666); err != nil {
		t.Fatal(err)
	}
	if f, err := Read(&toolchain.Tool{}, path); f != nil || err == nil {
		t.Errorf("a missing file gives %v, %v", f, err)
	}
	f, err := Read(&toolchain.Tool{Overlay: map[string]string{path: other}}, path)
	if err == nil || f == nil || f.Path != path || f.Text(f.Funcs()[0]) != "func Whole() {}" {
		t.Errorf("got %+v, %v; want a syntax error, and the function before it", f, err)
	}
}

func TestLineIgnoresDirectives(t *testing.T) {
	f := mustParse(t, "package p\n//line grammar.y:100\nfunc f() {}\n")
	if got := f.Line(f.Funcs()[0].Pos()); got != 3 {
		t.Errorf("line %d, want 3", got)
	}
}

func TestConstraint(t *testing.T) {
	for source, want := range map[string]string{
		"// A licence.\n\n//go:build a&&(b||!c)\n\npackage p": "a && (b || !c)",
		"// +build a,b\n\npackage p":                          "a && b",
		"package p\n\n//go:build late\n":                      "",
		"":                                                    "",
	} {
		if f, _ := Parse("p.go", []byte(source)); f.Constraint() != want {
			t.Errorf("%q needs %q, want %q", source, f.Constraint(), want)
		}
	}
}

func TestProbes(t *testing.T) {
	for _, tt := range []struct {
		decl, name     string
		target, goFuzz bool
	}{
		{"Fuzz(f *testing.F)", "Fuzz", true, false},
		{"Fuzz_x(*renamed.F)", "Fuzz_x", true, false},
		{"FuzzÉ(f *F)", "FuzzÉ", true, false},
		{"Fuzzé(f *testing.F)", "Fuzzé", false, false},
		{"FuzzX(f testing.F)", "FuzzX", false, false},
		{"FuzzX(t *testing.T)", "FuzzX", false, false},
		{"FuzzX(f *PDF)", "FuzzX", false, false},
		{"FuzzX(f, g *testing.F)", "FuzzX", false, false},
		{"(s *suite) FuzzX(f *testing.F)", "suite.FuzzX", false, false},
		{"FuzzX(data []byte) int", "FuzzX", false, true},
		{"FuzzX(data []byte)", "FuzzX", false, false},
		{"FuzzX(data string) int", "FuzzX", false, false},
		{"(Map[K, V]) Get()", "Map.Get", false, false},
		{"(l *List[T]) Len()", "List.Len", false, false},
	} {
		fn := mustParse(t, "package p; func "+tt.decl).Funcs()[0]
		if FuncName(fn) != tt.name || IsFuzzTarget(fn) != tt.target || IsGoFuzz(fn) != tt.goFuzz {
			t.Errorf("%+v: got %s, %v, %v", tt, FuncName(fn), IsFuzzTarget(fn), IsGoFuzz(fn))
		}
	}
}

func TestApply(t *testing.T) {
	for _, tt := range []struct {
		edits []Edit
		want  string
	}{
		{nil, "abcd"},
		{[]Edit{{4, 4, ">"}, {1, 3, ""}, {0, 0, "<"}}, "<ad>"},
		{[]Edit{{1, 2, "B"}, {1, 1, "1"}, {1, 1, "2"}, {2, 2, "3"}}, "a12B3cd"},
		{[]Edit{{2, 4, "late"}, {2, 2, "inside"}, {1, 3, "X"}}, "aXd"},
		{[]Edit{{1, 2, "first"}, {1, 4, "second"}}, "afirstcd"},
	} {
		given := slices.Clone(tt.edits)
		if got := Apply("abcd", given...); got != tt.want || !slices.Equal(given, tt.edits) {
			t.Errorf("%v gives %q and leaves %v, want %q", tt.edits, got, given, tt.want)
		}
	}
}

func TestEdited(t *testing.T) {
	f := mustParse(t, "\ufeffpackage p\r\nfunc f() { g(1 /* one */) }\r\nvar after int")
	call := f.Funcs()[0].Body.List[0].(*ast.ExprStmt).X.(*ast.CallExpr)
	got := f.Edited(call, f.Insert(call.Rparen, ", 2"), f.Replace(call.Fun, "other"))
	if want := "other(1 /* one */, 2)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !Contains(call, call.Pos()) || Contains(call, call.End()) {
		t.Error("a node must contain its start, and not its end")
	}
}
