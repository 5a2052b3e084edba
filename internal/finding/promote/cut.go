package promote

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A cut takes from a fuzz function's body all that one failure does not need. The target's other checks still see the
// input, through its corpus entry.
type cut struct {
	*source
	fuzz *ast.FuncLit
}

// unneeded returns the statements after the one that fails at one of the given lines, and the checks before it that
// have no bearing on it.
func (c cut) unneeded(lines []int) (dead []ast.Stmt) {
	body := c.fuzz.Body.List
	at := slices.IndexFunc(body, func(s ast.Stmt) bool { return c.holds(s, lines) })
	if at < 0 || slices.ContainsFunc(body[:at+1], func(s ast.Stmt) bool { return c.runsLater(s, lines) }) {
		return nil
	}
	kept := append(slices.DeleteFunc(slices.Clone(body[:at]), c.isAside), body[at])
	for i := 0; i < len(kept); i++ {
		for _, s := range body[:at] {
			if !slices.Contains(kept, s) && (c.feeds(s, kept[i]) || c.stops(s) && c.feeds(kept[i], s)) {
				kept = append(kept, s)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(body), func(s ast.Stmt) bool { return slices.Contains(kept, s) })
}

func (c cut) holds(n ast.Node, lines []int) bool {
	file := c.FileOf(n)
	return slices.ContainsFunc(lines, func(line int) bool { return file.Line(n.Pos()) <= line && line <= file.Line(n.End()) })
}

// runsLater reports whether a statement starts a goroutine, or leaves the failing line to be run after it.
func (c cut) runsLater(s ast.Stmt, lines []int) bool {
	return has(s, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncLit, *ast.DeferStmt:
			return c.holds(n, lines)
		case *ast.GoStmt:
			return true
		}
		return false
	})
}

// isAside reports whether a statement only computes and checks, from values that it cannot change.
func (c cut) isAside(s ast.Stmt) bool {
	return !has(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ReturnStmt, *ast.DeferStmt, *ast.SendStmt, *ast.IncDecStmt:
			return true
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.AssignStmt:
			return n.Tok != token.DEFINE || slices.ContainsFunc(n.Lhs, c.isSetAgain)
		case *ast.ExprStmt:
			return c.report(n.X) == "" // Any other is there for its effect.
		case *ast.CallExpr:
			method, _ := n.Fun.(*ast.SelectorExpr)
			return c.report(n) == "" && (slices.ContainsFunc(n.Args, c.canChange) || c.isLocal(n.Fun) || method != nil && c.canChange(method.X))
		}
		return false
	})
}

// isSetAgain reports whether x, on the left of a :=, is an older variable. One err serves many unrelated calls.
func (c cut) isSetAgain(x ast.Expr) bool {
	obj := c.Info.Uses[x.(*ast.Ident)]
	return obj != nil && !isError(obj)
}

func (c cut) isLocal(x ast.Expr) bool {
	id, _ := x.(*ast.Ident)
	_, isVariable := c.Info.Uses[id].(*types.Var)
	return isVariable
}

// canChange reports whether a call that is given x could change what a later statement sees. The input is taken to be safe.
func (c cut) canChange(x ast.Expr) bool {
	id, _ := x.(*ast.Ident)
	obj := c.Info.Uses[id]
	if _, isPackage := obj.(*types.PkgName); isPackage || obj != nil && gosrc.Contains(c.fuzz.Type, obj.Pos()) && obj.Type().String() == "[]byte" {
		return false
	}
	t := c.Info.TypeOf(x)
	if t == nil {
		return true
	}
	_, isBasic := t.Underlying().(*types.Basic)
	return !isBasic
}

// report returns the method's name if n logs or fails through the fuzz function's T, and else "".
func (c cut) report(n ast.Node) string {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return ""
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !slices.Contains([]string{"Log", "Error", "Fatal"}, strings.TrimSuffix(method.Sel.Name, "f")) {
		return ""
	}
	if t, _ := method.X.(*ast.Ident); c.Info.Uses[t] != c.signature(c.fuzz).Params().At(0) {
		return ""
	}
	return method.Sel.Name
}

// stops reports whether a statement can end the test, so that what follows may rely on its check.
func (c cut) stops(s ast.Stmt) bool {
	return has(s, func(n ast.Node) bool { return strings.HasPrefix(c.report(n), "Fatal") })
}

// feeds reports whether a statement declares or sets a variable that a later one uses.
func (c cut) feeds(from, to ast.Stmt) bool {
	return from.Pos() < to.Pos() && has(to, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		obj := c.Info.Uses[id]
		return obj != nil && (gosrc.Contains(from, obj.Pos()) || c.assigns(from, obj))
	})
}

func (c cut) assigns(s ast.Stmt, obj types.Object) bool {
	assign, ok := s.(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assign.Lhs, func(x ast.Expr) bool {
		id, _ := x.(*ast.Ident)
		return c.Info.Uses[id] == obj
	})
}

// has reports whether a node, or one within it, matches.
func has(root ast.Node, match func(ast.Node) bool) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(root)), match)
}
