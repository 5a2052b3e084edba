package overflow

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

const prelude = `package p
type span int64
var (shared int; table map[int]int; list []int)
func next() int
func body[S ~int32 | ~uint32, F ~float64, T ~int | ~string](a, b int, d span, u uint, s S, f F, t T) {
`

var checkText = regexp.MustCompile(Package + `\.|, "[^"]*"`)

// rewrite returns a function's body with its checks, but without their package and their texts.
func rewrite(t *testing.T, body string) string {
	t.Helper()
	file, err := gosrc.Parse("p.go", []byte(prelude+body+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	files := token.NewFileSet()
	files.AddFile("p.go", -1, len(file.Source))
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", files, []*ast.File{file.Syntax}, info); err != nil {
		t.Fatal(err)
	}
	text := gosrc.Apply(file.Source, Rewrite(file, info)...)
	return strings.ReplaceAll(checkText.ReplaceAllString(text[len(prelude):len(text)-2], ""), " ,", ",")
}

func TestChecked(t *testing.T) {
	for body, want := range map[string]string{
		"_ = a*b - -a":              "_ = Sub(Mul(a,b), Neg(a))",
		"_ = d * 60":                "_ = Mul(d, 60)",
		"_ = s + s":                 "_ = Add(s, s)",
		"_ = a +\n b":               "_ = Add(a,\n b)",
		"_ = a * (2 + 3)":           "_ = Mul(a, (2 + 3))",
		"a *= b":                    "a = Mul(a, b)",
		"table[a]--":                "table[a] = Sub(table[a],1)",
		"list[next()] += a":         "AddTo(&list[next()], a)",
		"_, _ = a+b, next()":        "_, _ = Add(a,b), next()",
		"if a += b; a > 100 { }":    "if a = Add(a, b); a > 100 { }",
		"a++ //gnaw:wraps\nb = -b":  "a++ //gnaw:wraps\nb = Neg(b)",
		"//gnaw:wraps\na++\nb = -b": "//gnaw:wraps\na++\nb = Neg(b)",
	} {
		if got := rewrite(t, body); got != want {
			t.Errorf("%q becomes %q, want %q", body, got, want)
		}
	}
}

func TestLeftAlone(t *testing.T) {
	for why, body := range map[string]string{
		"it is not signed":            "_, _, _ = u*u, f*f, t+t",
		"it is constant":              "_ = 1<<40 + 1",
		"it cannot wrap":              "for i := 0; i < len(list)+1; i++ { }",
		"its type is its context's":   "d = 1<<u - 1",
		"it is taken as bits":         "u, a = uint(a+b), a*b&255",
		"it is compared with a term":  "_ = a+b < a",
		"it is divided again":         "if c := a * b; c/b != a { }",
		"its sign is tested":          "if a += b; a < 0 { }",
		"it is compared with a copy":  "old := a; a *= 10; _ = a < old",
		"a call may change it first":  "_, _ = shared+1, next()",
		"its key is computed by call": "table[next()]++",
	} {
		if got := rewrite(t, body); got != body {
			t.Errorf("%s, but %q becomes %q", why, body, got)
		}
	}
}
