package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// singleAssignments returns the expression that each local variable is declared with, if nothing can change it later.
// Both variables of `v, ok := x.(T)` get the type assertion.
func (p *pass) singleAssignments() map[types.Object]ast.Expr {
	values, changed := map[types.Object]ast.Expr{}, map[types.Object]bool{}
	set := func(target ast.Expr, i int, sources []ast.Expr, targets int) {
		id, _ := ast.Unparen(target).(*ast.Ident)
		v, declares := p.TypesInfo.Defs[id].(*types.Var)
		switch {
		case !declares:
			changed[p.TypesInfo.Uses[id]] = true
		case v.Parent() == p.Pkg.Scope():
		case len(sources) == targets:
			values[v] = sources[i]
		case len(sources) == 1:
			if assertion, ok := sources[0].(*ast.TypeAssertExpr); ok {
				values[v] = assertion
			}
		}
	}
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok {
				for i, name := range spec.Names {
					set(name, i, spec.Values, len(spec.Names))
				}
			} else if s, ok := n.(*ast.AssignStmt); ok {
				for i, target := range s.Lhs {
					set(target, i, s.Rhs, len(s.Lhs))
				}
			}
			for _, target := range p.writtenBy(n) {
				set(target, 0, nil, 1)
			}
		}
	}
	for v := range changed {
		delete(values, v)
	}
	return values
}

// writtenBy returns what n may change other than by an assignment.
func (p *pass) writtenBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.SelectorExpr:
		// A method that is not in the value's own method set takes its address.
		if s := p.TypesInfo.Selections[n]; s != nil && s.Kind() == types.MethodVal {
			if method, _, _ := types.LookupFieldOrMethod(s.Recv(), false, s.Obj().Pkg(), s.Obj().Name()); method == nil {
				return []ast.Expr{n.X}
			}
		}
	}
	return nil
}

// resolve looks through parentheses and through variables that are set once.
func (p *pass) resolve(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if id, ok := e.(*ast.Ident); ok {
		if value := p.values[p.TypesInfo.Uses[id]]; value != nil {
			return p.resolve(value)
		}
	}
	return e
}
