package promote

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A function is a target, or a helper that its *testing.F is passed to, and says what a test needs of it.
type function struct {
	decl *ast.FuncDecl

	fuzzCalls  []*ast.ExprStmt // of f.Fuzz
	checkCalls []*ast.ExprStmt // of fuzz.Check, or of another function that takes its options
	helpers    map[*ast.CallExpr]*function
	runsInput  bool // by itself or through a helper

	dead      []ast.Stmt // only there for the seeds
	onlySeeds bool       // it does nothing else
}

// An analysis finds the functions that make up a target.
type analysis struct {
	*source
	wholeSetup bool
	functions  map[*ast.FuncDecl]*function
}

func (a *analysis) function(decl *ast.FuncDecl) *function {
	if a.functions[decl] != nil {
		return a.functions[decl]
	}
	fn := &function{decl: decl, helpers: map[*ast.CallExpr]*function{}}
	a.functions[decl] = fn
	ast.PreorderStack(decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			stmt, _ := stack[len(stack)-1].(*ast.ExprStmt)
			return a.classifyCall(fn, call, stmt)
		}
		return true
	})
	a.prune(fn)
	return fn
}

// classifyCall notes what a call means to fn, and reports whether it is part of the set-up. Stmt is nil if its result is used.
func (a *analysis) classifyCall(fn *function, call *ast.CallExpr, stmt *ast.ExprStmt) bool {
	if stmt != nil && a.methodOfF(call.Fun) == "Fuzz" {
		fn.fuzzCalls, fn.runsInput = append(fn.fuzzCalls, stmt), true
		return false
	}
	if !slices.ContainsFunc(call.Args, a.mayBeF) {
		return true
	}
	if decl := a.declaration(typeutil.Callee(a.Info, call)); decl != nil {
		// One that takes a testing.TB serves a test as it is, unless the input has to go into it.
		if helper := a.function(decl); helper.runsInput || a.needsF(call) {
			fn.helpers[call], fn.runsInput = helper, fn.runsInput || helper.runsInput
		}
	} else if stmt != nil && a.takesOptions(call) {
		fn.checkCalls, fn.runsInput = append(fn.checkCalls, stmt), true
		return false
	}
	return true
}

func (a *analysis) mayBeF(x ast.Expr) bool {
	t := a.Info.TypeOf(x)
	return isF(t) || isTB(t)
}

// needsF reports whether the called function has a parameter that only a *testing.F fits.
func (a *analysis) needsF(call *ast.CallExpr) bool {
	sig := a.signature(call.Fun)
	return sig != nil && slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool { return isF(v.Type()) })
}

// takesOptions reports whether the called function's parameters end in ...fuzz.Option.
func (a *analysis) takesOptions(call *ast.CallExpr) bool {
	sig := a.signature(call.Fun)
	if sig == nil || !sig.Variadic() {
		return false
	}
	path, ok := strings.CutSuffix(sig.Params().At(sig.Params().Len()-1).Type().String(), ".Option")
	return ok && target.IsLibrary(strings.TrimPrefix(path, "[]"))
}

// seeds reports whether n adds seeds and does nothing that a test needs.
func (a *analysis) seeds(fn *function, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return a.methodOfF(n) == "Add" && !a.wholeSetup
	}
	if helper := fn.helpers[call]; helper != nil {
		return helper.onlySeeds
	}
	// Another package's helper cannot be copied. Most load seeds, and running the draft shows if this one did more.
	callee := typeutil.StaticCallee(a.Info, call)
	return callee != nil && callee.Pkg() != a.home && a.needsF(call)
}

// isDead reports whether n lies in a statement that the test leaves out.
func (fn *function) isDead(n ast.Node) bool {
	return slices.ContainsFunc(fn.dead, func(s ast.Stmt) bool { return gosrc.Contains(s, n.Pos()) })
}

// withHelpers appends fn, and the helpers that it still calls, unless they are in the list.
func (fn *function) withHelpers(list []*function) []*function {
	if slices.Contains(list, fn) {
		return list
	}
	list = append(list, fn)
	for n := range ast.Preorder(fn.decl) {
		if call, ok := n.(*ast.CallExpr); ok && fn.helpers[call] != nil && !fn.isDead(call) {
			list = fn.helpers[call].withHelpers(list)
		}
	}
	return list
}
