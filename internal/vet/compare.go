package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// comparers holds the functions that compare two arguments, with the position of the first.
var comparers = map[string]int{
	"bytes.Equal": 0, "bytes.Compare": 0, "strings.Compare": 0, "strings.EqualFold": 0,
	"slices.Equal": 0, "maps.Equal": 0, "reflect.DeepEqual": 0,
	"github.com/google/go-cmp/cmp.Equal": 0, "github.com/google/go-cmp/cmp.Diff": 0,
	fuzzPackage + ".Equal": 1,
}

var testifyComparers = []string{"Equal", "Equalf", "EqualValues", "Exactly", "ElementsMatch", "JSONEq", "Same"}

var comparisons = []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}

func (p *pass) checkSelfComparison(n ast.Node) {
	if a, b := p.compared(n); a != nil && p.isSame(a, b) {
		p.report(n, selfCompare, types.ExprString(a)+" is compared with itself")
	}
}

// compared returns the two values that n compares, if it does.
func (p *pass) compared(n ast.Node) (a, b ast.Expr) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		// With floats, x != x asks for NaN. With structs and interfaces, it shows that they can be compared at all.
		if slices.Contains(comparisons, n.Op) && isPlain(p.TypesInfo.TypeOf(n.X)) {
			return n.X, n.Y
		}
	case *ast.CallExpr:
		first, ok := comparers[p.calleeName(n)]
		if p.calleeName(n) != "" && isTestify(p.callee(n)) && slices.Contains(testifyComparers, p.callee(n).Name()) {
			first, ok = 1, true
		}
		if ok && len(n.Args) >= first+2 {
			return n.Args[first], n.Args[first+1]
		}
	}
	return nil, nil
}

func isPlain(t types.Type) bool {
	return gosrc.IsBasic(t, types.IsInteger|types.IsString|types.IsBoolean)
}

// isSame reports whether a and b are one variable, or one is an unchanged copy of the other.
// Two calls are not the same: comparing them shows that a function is deterministic.
func (p *pass) isSame(a, b ast.Expr) bool {
	if p.TypesInfo.Types[a].Value != nil {
		return false
	}
	if isPlain(p.TypesInfo.TypeOf(a)) && p.original(a) != nil && p.original(a) == p.original(b) {
		return true
	}
	for n := range ast.Preorder(a) {
		switch n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.BasicLit, *ast.StarExpr, *ast.ParenExpr:
		default:
			return false
		}
	}
	return types.ExprString(a) == types.ExprString(b)
}

// original returns the first of a chain of unchanged variables that ends in e.
func (p *pass) original(e ast.Expr) types.Object {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v := p.TypesInfo.Uses[id]
	if p.values[v] == nil {
		return nil
	}
	if earlier := p.original(p.values[v]); earlier != nil {
		return earlier
	}
	return v
}
