package gosrc

import (
	"go/ast"
	"go/parser"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestStringExprKeepsEveryByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var want strings.Builder
		for range random.IntN(40) {
			unit := make([]byte, random.IntN(80))
			for i := range unit {
				unit[i] = "ab\"\n\xc3\xa9"[random.IntN(6)]
			}
			want.WriteString(strings.Repeat(string(unit), 1<<random.IntN(6)))
		}
		expr, err := parser.ParseExpr(StringExpr(want.String()))
		if err != nil {
			t.Fatal(err)
		}
		if got := evaluate(expr); got != want.String() {
			t.Fatalf("got %q, want %q", got, want.String())
		}
	}
}

func evaluate(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.BinaryExpr:
		return evaluate(expr.X) + evaluate(expr.Y)
	case *ast.CallExpr:
		count, _ := strconv.Atoi(expr.Args[1].(*ast.BasicLit).Value)
		return strings.Repeat(evaluate(expr.Args[0]), count)
	}
	s, _ := strconv.Unquote(expr.(*ast.BasicLit).Value)
	return s
}
