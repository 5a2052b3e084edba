package promote

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A step is one statement of a set-up, without the statements in its blocks.
type step struct {
	stmt     ast.Stmt
	parent   *step
	children []*step

	// These hold only what the function's body declares.
	declares, reads, writes []types.Object

	runs          bool // it runs the input
	seeds         bool // it adds seeds
	writesOutside bool // it assigns to something else
	live          bool
}

// steps returns the statements of a function at every depth, in the order of the source. A function literal is not
// taken apart.
func (a *analysis) steps(fn *function) []*step {
	var steps []*step
	owners := map[ast.Node]*step{}
	ast.PreorderStack(fn.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) == 0 {
			return true
		}
		s := owners[stack[len(stack)-1]]
		if stmt, ok := n.(ast.Stmt); ok && standsAlone(stmt, stack) {
			child := &step{stmt: stmt, parent: s}
			if s != nil {
				s.children = append(s.children, child)
			}
			s, steps = child, append(steps, child)
		}
		owners[n] = s
		a.recordEffects(fn, s, n, stack[len(stack)-1])
		return true
	})
	return steps
}

// standsAlone reports whether a statement is one of a list, outside any function literal.
func standsAlone(stmt ast.Stmt, stack []ast.Node) bool {
	if slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok }) {
		return false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CaseClause:
		return true
	case *ast.CommClause:
		return stmt != parent.Comm
	case *ast.BlockStmt:
		_, isCase := stmt.(*ast.CaseClause)
		_, isComm := stmt.(*ast.CommClause)
		return !isCase && !isComm
	}
	return false
}

// recordEffects records what one node of a step does.
func (a *analysis) recordEffects(fn *function, s *step, n, parent ast.Node) {
	s.seeds = s.seeds || a.seeds(fn, n)
	switch n := n.(type) {
	case *ast.Ident:
		assign, _ := parent.(*ast.AssignStmt)
		// A := declares the name afresh once its first declaration has gone.
		redeclared := assign != nil && assign.Tok == token.DEFINE && n.Pos() < assign.TokPos
		if obj := a.Info.Defs[n]; obj != nil {
			s.declares = append(s.declares, obj)
		} else if obj := a.local(fn, n); obj != nil && !redeclared {
			s.reads = append(s.reads, obj)
		}
	case *ast.AssignStmt:
		for _, x := range n.Lhs {
			s.writesOutside = !a.write(fn, s, x) || s.writesOutside
		}
	case *ast.IncDecStmt:
		s.writesOutside = !a.write(fn, s, n.X) || s.writesOutside
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			a.write(fn, s, n.X)
		}
	case *ast.ExprStmt:
		s.runs = s.runs || slices.Contains(fn.fuzzCalls, n) || slices.Contains(fn.checkCalls, n)
	case *ast.CallExpr:
		s.runs = s.runs || fn.helpers[n] != nil && fn.helpers[n].runsInput
		if _, isOperand := parent.(ast.Expr); !isOperand {
			a.write(fn, s, a.changedBy(n))
		}
	}
}

// changedBy guesses what a call works on: a method's receiver, or the slice in a call such as sort.Strings(names).
func (a *analysis) changedBy(call *ast.CallExpr) ast.Expr {
	callee := typeutil.Callee(a.Info, call)
	if sig := a.signature(call.Fun); callee != nil && callee.Pkg() != a.home && len(call.Args) > 0 && sig != nil {
		_, isSlice := a.Info.TypeOf(call.Args[0]).(*types.Slice)
		if method, ok := callee.(*types.Func); isSlice && (!ok || method.Signature().Recv() == nil) {
			return call.Args[0]
		}
	}
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok {
		return sel.X
	}
	return nil
}

// write records that a step changes x, and reports whether that is part of a local variable, or blank.
func (a *analysis) write(fn *function, s *step, x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.SelectorExpr:
		return a.write(fn, s, x.X)
	case *ast.IndexExpr:
		return a.write(fn, s, x.X)
	case *ast.SliceExpr:
		return a.write(fn, s, x.X)
	case *ast.Ident:
		obj := a.local(fn, x)
		if obj != nil {
			s.writes = append(s.writes, obj)
		}
		return obj != nil || x.Name == "_"
	}
	return false
}

// local returns what a name stands for, if the function's body declares that.
func (a *analysis) local(fn *function, id *ast.Ident) types.Object {
	if obj := a.Info.ObjectOf(id); obj != nil && gosrc.Contains(fn.decl.Body, obj.Pos()) {
		return obj
	}
	return nil
}

// sets reports whether the step gives obj a value.
func (s *step) sets(obj types.Object) bool {
	return slices.Contains(s.declares, obj) || slices.Contains(s.writes, obj)
}
