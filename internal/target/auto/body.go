package auto

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// inspect reports whether is holds for some node in the function's bodies.
func (c *callee) inspect(is func(ast.Node) bool) bool {
	for _, f := range c.bodies {
		if f.Body == nil {
			continue
		}
		for n := range ast.Preorder(f.Body) {
			if is(n) {
				return true
			}
		}
	}
	return false
}

// isTrivial reports whether the function is too plain to fail: it only stores, compares or returns values.
func (g *generator) isTrivial(c *callee) bool {
	return len(c.bodies) > 0 && !c.inspect(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			fun := g.Info.Types[n.Fun]
			safe := fun.IsType() || fun.IsBuiltin() && slices.Contains([]string{"len", "cap", "append", "new", "delete"}, types.ExprString(n.Fun))
			return !safe
		case *ast.IndexExpr:
			t := g.Info.TypeOf(n.X)
			if t == nil {
				return true
			}
			_, isMap := t.Underlying().(*types.Map)
			return !isMap
		case *ast.BinaryExpr:
			return n.Op == token.QUO || n.Op == token.REM
		case *ast.SliceExpr, *ast.TypeAssertExpr, *ast.ForStmt:
			return true
		}
		return false
	})
}

// mentionsParam reports whether any of some expressions, which may be nil, names a function's parameter i.
func (g *generator) mentionsParam(c *callee, i int, exprs ...ast.Expr) bool {
	for _, x := range slices.DeleteFunc(exprs, func(x ast.Expr) bool { return x == nil }) {
		for n := range ast.Preorder(x) {
			if id, ok := n.(*ast.Ident); ok && g.Info.Uses[id] == c.Origin().Signature().Params().At(i) {
				return true
			}
		}
	}
	return false
}

// cutsUnchecked reports whether the first thing that a function does with its parameter i is to index or to slice it.
func (g *generator) cutsUnchecked(c *callee, i int) (cuts bool) {
	assigned := map[ast.Node]bool{}
	c.inspect(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			assigned[n.Lhs[0]] = true
		case *ast.IndexExpr:
			_, plain := n.X.(*ast.Ident)
			cuts = plain && g.mentionsParam(c, i, n.X)
		case *ast.SliceExpr:
			_, plain := n.X.(*ast.Ident)
			cuts = plain && g.mentionsParam(c, i, n.X)
		case *ast.Ident:
			return !assigned[n] && g.mentionsParam(c, i, n)
		}
		return cuts
	})
	return cuts
}

// hasCallers reports whether the module's own code uses a function, outside its tests.
func (g *generator) hasCallers(c *callee) bool {
	for _, n := range g.nodes {
		if n.statements > 0 && n.object != c.Origin() && slices.Contains(n.uses, g.nodes[c.Origin()]) {
			return true
		}
	}
	return false
}

// indexesBy reports whether the function uses its parameter i as an index, and never compares it with anything.
func (g *generator) indexesBy(c *callee, i int) bool {
	indexes := c.inspect(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IndexExpr:
			return g.mentionsParam(c, i, n.Index)
		case *ast.SliceExpr:
			return g.mentionsParam(c, i, n.Low, n.High, n.Max)
		}
		return false
	})
	return indexes && !c.inspect(func(n ast.Node) bool {
		test, ok := n.(*ast.BinaryExpr)
		return ok && gosrc.IsBasic(g.Info.TypeOf(test), types.IsBoolean) && g.mentionsParam(c, i, test)
	})
}

// quitsOnPurpose reports whether the function panics or exits by a call of its own, or in a function that it calls.
func (g *generator) quitsOnPurpose(c *callee) bool {
	return c.inspect(func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return quits(n)
		}
		fn, _ := g.Info.Uses[id].(*types.Func)
		return fn != nil && g.callee(fn, nil).inspect(quits)
	})
}

var quittingCall = regexp.MustCompile(`^(panic|os\.Exit|.*\.(Panic|Fatal)(f|ln)?)$`)

func quits(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && quittingCall.MatchString(types.ExprString(call.Fun))
}

// mayReturnNil reports whether the function's first result may be nil though it has not failed. That of a constructor
// is not, unless a return statement says so.
func (c *callee) mayReturnNil() bool {
	return !makesNew.MatchString(c.Name()) || c.inspect(func(n ast.Node) bool {
		stmt, ok := n.(*ast.ReturnStmt)
		return ok && len(stmt.Results) > 0 && !slices.ContainsFunc(stmt.Results, func(x ast.Expr) bool { return types.ExprString(x) != "nil" })
	})
}
