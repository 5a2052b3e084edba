package detect

import (
	"go/ast"
	"go/token"
	"slices"
)

// isCounted reports whether a loop's header depends on a variable of the function around it, as `range data` does.
// A loop over a table or a constant does not, and one that asks an object for more is driven by that object's code.
func isCounted(loop, function ast.Node) bool {
	var header []ast.Node
	var own []string
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		header = append(header, loop.X)
	case *ast.ForStmt:
		if loop.Init != nil {
			header, own = append(header, loop.Init), declared(loop.Init)
		}
		if loop.Cond != nil {
			header = append(header, loop.Cond)
		}
	}
	variables, counted := declared(function), false

	visit := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CompositeLit:
			return false
		case *ast.CallExpr:
			if _, isMethod := n.Fun.(*ast.SelectorExpr); isMethod && len(n.Args) == 0 {
				return false
			}
		case *ast.Ident:
			counted = counted || slices.Contains(variables, n.Name) && !slices.Contains(own, n.Name)
		}
		return true
	}
	for _, n := range header {
		ast.Inspect(n, visit)
	}
	return counted
}

// declared returns the names of the parameters and variables that are declared within a node.
func declared(within ast.Node) (names []string) {
	add := func(exprs ...ast.Expr) {
		for _, x := range exprs {
			if id, ok := x.(*ast.Ident); ok {
				names = append(names, id.Name)
			}
		}
	}
	for n := range ast.Preorder(within) {
		switch n := n.(type) {
		case *ast.Field:
			for _, id := range n.Names {
				add(id)
			}
		case *ast.ValueSpec:
			for _, id := range n.Names {
				add(id)
			}
		case *ast.RangeStmt:
			add(n.Key, n.Value)
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				add(n.Lhs...)
			}
		}
	}
	return names
}
