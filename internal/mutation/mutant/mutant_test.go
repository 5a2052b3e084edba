package mutant

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

func everyLine(string, int) bool { return true }

// load loads a package of one file.
func load(t *testing.T, source string, imports ...string) *Package {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	listed := toolchain.Package{ImportPath: "p", Dir: dir, GoFiles: []string{"p.go"}, Imports: imports}
	p, err := Load(t.Context(), &toolchain.Tool{Path: "go"}, listed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// checkCompiles type-checks the package with some files replaced.
func checkCompiles(t *testing.T, p *Package, files map[string]string, what string) {
	t.Helper()
	errs := p.Recheck(nil, func(f *gosrc.File) *ast.File {
		if files[f.Path] == "" {
			return f.Syntax
		}
		syntax, err := parser.ParseFile(p.Fset, f.Path, files[f.Path], parser.SkipObjectResolution)
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
		return syntax
	})
	for _, err := range errs {
		t.Errorf("%s: %v", what, err)
	}
}

// checkViable checks that the schema compiles with its lines in place, and so does every nth edit.
func checkViable(t *testing.T, p *Package, mutants []*Mutant, nth int) {
	t.Helper()
	for i := 0; i < len(mutants); i += nth {
		m := mutants[i]
		checkCompiles(t, p, map[string]string{m.File.Path: m.Source()}, fmt.Sprintf("line %d, %s", m.Line, m.Name))
	}
	// The schema imports package switches, and may name types from packages that are only imported indirectly.
	const switches = "github.com/gnaw-fuzz/gnaw/internal/mutation/switches"
	imports := []string{"-export", switches}
	for _, m := range mutants {
		for _, patch := range m.patches {
			if patch.imports != "" {
				imports = append(imports, patch.imports)
			}
		}
	}
	listed, err := (&toolchain.Tool{Path: "go"}).List(t.Context(), imports...)
	if err != nil {
		t.Fatal(err)
	}
	for _, dep := range listed {
		p.graph[dep.ImportPath] = dep
	}
	schema := p.WithSwitches(maps.Collect(slices.All(mutants)), switches)
	checkCompiles(t, p, schema, "the schema")
	for _, f := range p.Files {
		if patched := schema[f.Path]; patched != "" && strings.Count(patched, "\n") != strings.Count(f.Source, "\n") {
			t.Errorf("the schema moves lines of %s", f.Path)
		}
	}
}

func TestOperators(t *testing.T) {
	const head = "package p\nvar (a, b, c int; x, y float64; p, q, r bool; s string; m map[int]int; err error)\n" +
		"func g(...any) {}\ntype T struct{}\n"
	for _, c := range []struct {
		operator Operator
		line     string
		want     []string
	}{
		{Arithmetic, "var _ = a + b*c", []string{"var _ = a - b*c", "var _ = a + b/c"}},
		{Arithmetic, "var _ = a%b - -c", []string{"var _ = a*b - -c", "var _ = a%b + -c", "var _ = a%b - c"}},
		{Arithmetic, "var _ = a | b&c", []string{"var _ = a & (b&c)", "var _ = a | (b|c)"}},
		{Arithmetic, "var _ = a+-b", []string{"var _ = a- -b", "var _ = a+b"}},
		{Arithmetic, "func _(n *int) int { return-a**n }", []string{"func _(n *int) int { return a**n }", "func _(n *int) int { return-a/ *n }"}},
		{Arithmetic, `func _() { a <<= b; s += "x"; a *= 0 }`, []string{`func _() { a >>= b; s += "x"; a *= 0 }`}},
		{Arithmetic, "var _ = 1 * 1", nil},
		{Boundary, "var _, _ = a < b, x >= y", []string{"var _, _ = a <= b, x >= y", "var _, _ = a < b, x > y"}},
		{Negation, "var _, _ = a < b, x < y", []string{"var _, _ = a >= b, x < y", "var _, _ = a < b, !(x < y)"}},
		{Negation, "var _ = !p", []string{"var _ = p"}},
		{Logic, "var _ = p && q && r", []string{"var _ = (p || q) && r", "var _ = p && q || r"}},
		{True, "func _() { if p && q { g() } }", []string{
			"func _() { if true { g() } }", "func _() { if true && q { g() } }", "func _() { if p && true { g() } }",
		}},
		{False, "func _() { if _, ok := m[a]; ok { g() } }", []string{"func _() { if _, ok := m[a]; false && ok { g() } }"}},
		{False, "func _() bool { return true }", []string{"func _() bool { return false }"}},
		{Block, "func _() { g(); g() }", []string{"func _() {}"}},
		{Block, "func _() (T, *T) { g(); panic(a) }", []string{"func _() (T, *T) { return T{}, nil }"}},
		{Call, "func _() { defer g() }", []string{"func _() {  }"}},
		{Assignment, "func _() { v := b; a = v; _ = c }", []string{"func _() { v := b; if false { a = v }; _ = c }"}},
		{Increment, "func _() { for ; p; m[a]++ {} }", []string{"func _() { for ; p; m[a]-- {} }"}},
		{String, `var _, _ = "a", ""`, []string{`var _, _ = "", ""`, `var _, _ = "a", "gnaw"`}},
		{String, `var _ = map[string]T{"": {}, "a": {}}`, []string{
			`var _ = map[string]T{"gnaw": {}, "a": {}}`, `var _ = map[string]T{"": {}, "gnaw": {}}`,
		}},
		{Number, "var _, _, _ = 0x0f, 0644, 1.0", []string{
			"var _, _, _ = 0x10, 0644, 1.0", "var _, _, _ = 0x0f, 0645, 1.0", "var _, _, _ = 0x0f, 0644, 2.0",
		}},
		{Number, "var _ uint8 = 255", []string{"var _ uint8 = 254"}},
		{Number, "func _[N ~int8]() N { return 127 }", []string{"func _[N ~int8]() N { return 126 }"}},
		{Number, "const k = 255; func _() { g(uint8(k)) }", []string{"const k = 254; func _() { g(uint8(k)) }"}},
		{Number, "const k = 2; var v [k]int; func _() { g([2]int(v)) }", nil},
		{Number, "var _ = []*[4]int{{3: a}}", nil},
		{Zero, "func _[V any](v V) (V, int) { return v, 0 }", []string{"func _[V any](v V) (V, int) { return *new(V), 0 }"}},
		{Zero, "func _(nil *T) *T { return nil }", nil},
		{NilError, "func _() error { e := err; return e }", []string{
			"func _() error { e := err; if true { return nil } else { return e } }",
		}},
	} {
		t.Run(c.line, func(t *testing.T) {
			p := load(t, head+c.line)
			mutants, _ := p.Mutants(everyLine)
			checkViable(t, p, mutants, 1)
			var got []string
			for _, m := range mutants {
				if m.Operator == c.operator {
					got = append(got, strings.TrimPrefix(m.Source(), head))
				}
			}
			slices.Sort(got)
			if diff := cmp.Diff(slices.Sorted(slices.Values(c.want)), got); diff != "" {
				t.Errorf("%s mutants (-want +got):\n%s", c.operator, diff)
			}
		})
	}
}

func TestNegatedClasses(t *testing.T) {
	for pattern, want := range map[string][]string{
		`\d+\S`:          {`\D+\S`, `\d+\s`},
		`[^a][]\d]`:      {`[a][]\d]`, `[^a][^]\d]`},
		`[[:alpha:]]\pL`: {`[^[:alpha:]]\pL`, `[[:alpha:]]\PL`},
		`\\d\[a]\Q[b]\E`: nil,
	} {
		if diff := cmp.Diff(want, negatedClasses(pattern)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pattern, diff)
		}
	}
}

func TestFileAsWindowsSavesIt(t *testing.T) {
	p := load(t, "\ufeffpackage p\r\n\r\nfunc f(a int) (string, int) {\r\n\treturn `x\r\ny`, a + 1 //gnaw:ignore number why\r\n}\r\n")
	mutants, errs := p.Mutants(everyLine)
	checkViable(t, p, mutants, 1)
	if i := slices.IndexFunc(mutants, func(m *Mutant) bool { return m.Ignored == "why" }); i < 0 || errs != nil {
		t.Errorf("no mutant is ignored; errors: %v", errs)
	}
}

func TestIgnoreComments(t *testing.T) {
	mutants, errs := load(t, `package p
var a, b int
var _ = a < b //gnaw:ignore boundary they are never equal
//gnaw:ignore arithmetic:2 b is zero
// gnaw:ignore number any will do
var _ = a + a + b*3
var _ = a < b //gnaw:ignore boundary
var _ = a + a + b //gnaw:ignore arithmetic which one?
var _ = a //gnaw:ignore number stale
`).Mutants(everyLine)
	var got []string
	for _, m := range mutants {
		if m.Ignored != "" {
			got = append(got, fmt.Sprintf("%d %s: %s", m.Line, m.Name, m.Ignored))
		}
	}
	for _, err := range errs {
		got = append(got, err.Error())
	}
	want := []string{
		"3 boundary: they are never equal",
		"6 arithmetic:2: b is zero",
		"6 number: any will do",
		"p.go:7: //gnaw:ignore needs a change and a reason, as in `//gnaw:ignore boundary both sides give zero`",
		`p.go:8: //gnaw:ignore names the change "arithmetic", but line 8 has only arithmetic:1, arithmetic:2`,
		`p.go:9: //gnaw:ignore names the change "number", but line 9 has no mutant`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnePerLineSkipsIncidentalCode(t *testing.T) {
	mutants, _ := load(t, `package p
import ("errors"; "log"; "time")
func f(n int) ([]int, error) {
	if n > 100 {
		log.Printf("%d is large", n+1)
	}
	time.Sleep(5)
	s := make([]int, n, 2*n)
	if n-1 < 0 {
		err := errors.New("negative")
		return nil, err
	}
	return s, nil
}`, "errors", "log", "time").Mutants(func(_ string, line int) bool { return line > 3 && line < 13 })
	var got []string
	for _, m := range OnePerLine(mutants) {
		got = append(got, fmt.Sprint(m.Line, " ", m.Name))
	}
	if diff := cmp.Diff([]string{"9 boundary", "11 nil-error"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGeneratedFilesHaveNoMutants(t *testing.T) {
	if mutants, _ := load(t, "// Code generated by x. DO NOT EDIT.\n\npackage p\nvar _ = 1").Mutants(everyLine); mutants != nil {
		t.Errorf("got %d mutants", len(mutants))
	}
}

func TestEveryArithmeticTradeHasAnAssignment(t *testing.T) {
	for op, operatorSwap := range operatorSwaps {
		assignment := op + token.ADD_ASSIGN - token.ADD
		if operatorSwap.operator == Arithmetic && compoundOperators[assignment] != op {
			t.Errorf("%s is traded, but %s is not", op, assignment)
		}
	}
}
