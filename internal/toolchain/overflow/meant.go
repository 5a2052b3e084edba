package overflow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// isMeant reports whether the code expects an operation to wrap: it takes the result as bits, or goes on to test it.
func (r *rewriter) isMeant(n ast.Node, stack []ast.Node) bool {
	// The operation is part of whole, which is all arithmetic.
	whole, outer := n, stack
	for ; isArithmetic(outer[len(outer)-1]); outer = outer[:len(outer)-1] {
		whole = outer[len(outer)-1]
	}
	if _, isStatement := whole.(ast.Stmt); !isStatement {
		switch parent := outer[len(outer)-1].(type) {
		case *ast.CallExpr:
			return r.info.Types[parent.Fun].IsType() && gosrc.IsBasic(r.info.TypeOf(parent), types.IsUnsigned)
		case *ast.BinaryExpr:
			other := parent.X
			if other == whole {
				other = parent.Y
			}
			// In a+b < a and in a*b/b != a, the comparison is the test.
			return parent.Op == token.AND || parent.Op == token.XOR || isComparison(parent) && r.mentionsAny(other, r.variablesIn(whole))
		default:
			whole = parent
		}
	}
	var results []ast.Expr
	switch s := whole.(type) {
	case *ast.AssignStmt:
		results = s.Lhs
	case *ast.IncDecStmt:
		results = []ast.Expr{s.X}
	case *ast.ValueSpec:
		for _, name := range s.Names {
			results = append(results, name)
		}
	}
	return slices.ContainsFunc(results, func(result ast.Expr) bool { return r.isTested(types.ExprString(result), whole, stack[0]) })
}

func isArithmetic(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return checks[n.Op] != "" || n.Op == token.QUO
	case *ast.UnaryExpr:
		return n.Op == token.SUB
	}
	_, isParen := n.(*ast.ParenExpr)
	return isParen
}

func isComparison(n *ast.BinaryExpr) bool {
	return slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ, token.EQL, token.NEQ}, n.Op)
}

// isTested reports whether some comparison after a statement looks for a wrap of its result: one with an operand or with
// an earlier copy of the result, or one that asks whether the result is negative.
func (r *rewriter) isTested(result string, statement, body ast.Node) (tested bool) {
	witnesses := slices.DeleteFunc(r.variablesIn(statement), func(name string) bool { return name == result })
	loopHeaders := map[ast.Node]bool{}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt:
			loopHeaders[n.Cond] = true
		case *ast.AssignStmt:
			if n.Pos() < statement.Pos() && types.ExprString(n.Rhs[0]) == result {
				witnesses = append(witnesses, types.ExprString(n.Lhs[0]))
			}
		case *ast.BinaryExpr:
			if isComparison(n) && n.Pos() > statement.Pos() && !loopHeaders[n] && r.mentionsAny(n, []string{result}) {
				asksSign := (n.Op == token.LSS || n.Op == token.GEQ || n.Op == token.LEQ) && types.ExprString(n.Y) == "0"
				tested = tested || asksSign || r.mentionsAny(n, witnesses)
			}
		}
		return !tested
	})
	return tested
}

// variablesIn returns the text of each variable, field and element in a node.
func (r *rewriter) variablesIn(root ast.Node) (names []string) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			x := n.(ast.Expr)
			if t := r.info.TypeOf(x); r.info.Types[x].Value == nil && !r.info.Types[x].IsType() && mayBeSigned(t) {
				names = append(names, types.ExprString(x))
				return false
			}
		}
		return true
	})
	return names
}

func (r *rewriter) mentionsAny(n ast.Node, names []string) bool {
	return slices.ContainsFunc(r.variablesIn(n), func(name string) bool { return slices.Contains(names, name) })
}
