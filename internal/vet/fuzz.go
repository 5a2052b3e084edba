package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A fuzz target needs no assertion: that its code does not panic is an oracle. It does need an input.

func (p *pass) checkTarget(target *ast.FuncDecl) {
	if !p.alwaysSkips(target.Body) && !p.mayUse(p.parameters(target.Type)[0], target.Body, map[types.Object]bool{}) {
		p.report(target.Name, neverFuzzes, target.Name.Name+" never calls f.Fuzz, so no input is run")
	}
}

func (p *pass) checkInputs(n ast.Node) {
	name := p.calleeName(n)
	switch call, _ := n.(*ast.CallExpr); {
	case name == "(*testing.F).Fuzz":
		if signature, body := p.function(call.Args[len(call.Args)-1]); body != nil {
			inputs := p.parameters(signature)
			if len(inputs) > 1 && !slices.ContainsFunc(inputs[1:], func(v types.Object) bool { return p.reads(body, v) }) {
				p.report(call.Fun, unusedInput, "the fuzz function ignores its input, so every run is the same")
			}
		}
	case name == fuzzPackage+".Check" && len(call.Args) > 1:
		if signature, body := p.function(call.Args[1]); body != nil && signature.Params.NumFields() == 1 {
			if !p.mayUse(p.parameters(signature)[0], body, map[types.Object]bool{}) {
				p.report(call.Fun, neverDraws, "the property never draws a value, so every case is the same")
			}
		}
	}
}

// uses calls visit with the parent of each mention of v in body, but for `_ = v`, until visit returns true.
func (p *pass) uses(body ast.Node, v types.Object, visit func(id *ast.Ident, parent ast.Node) bool) (found bool) {
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && v != nil && p.TypesInfo.Uses[id] == v {
			parent := stack[len(stack)-1]
			s, assigned := parent.(*ast.AssignStmt)
			if !assigned || slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return !gosrc.IsBlank(e) }) {
				found = found || visit(id, parent)
			}
		}
		return !found
	})
	return found
}

func (p *pass) reads(body ast.Node, v types.Object) bool {
	return p.uses(body, v, func(*ast.Ident, ast.Node) bool { return true })
}

// mayUse reports whether body may get an input from the handle v: by f.Fuzz on a *testing.F, or by a draw on a *fuzz.T.
func (p *pass) mayUse(v types.Object, body ast.Node, seen map[types.Object]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return p.uses(body, v, func(id *ast.Ident, parent ast.Node) bool {
		switch parent := parent.(type) {
		case *ast.SelectorExpr:
			return parent.Sel.Name == "Fuzz"
		case *ast.CallExpr:
			fn, i := p.callee(parent), slices.Index(parent.Args, ast.Expr(id))
			switch {
			case fn == nil || i < 0 || i >= fn.Signature().Params().Len():
			case p.functions[fn] != nil:
				return p.mayUse(p.parameters(p.functions[fn].Type)[i], p.functions[fn].Body, seen)
			case fn.Pkg().Path() == fuzzPackage && fn.Signature().Recv() == nil:
				return fn.Name() == "Check" // The others are oracles.
			case isTestify(fn):
				return false
			}
		}
		return true
	})
}
