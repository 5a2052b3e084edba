package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// reads holds where a file uses each name that Go requires it to use: local variables, labels and imports.
// They are keyed by where they are declared, which the variables of a type switch's clauses share.
type reads map[token.Pos]ast.Node // from the first use to the last

func (p *Package) indexReads(file *gosrc.File) reads {
	index := reads{}
	dotted := map[*types.Package]token.Pos{}
	for _, spec := range file.Syntax.Imports {
		if name, ok := p.Info.Defs[spec.Name].(*types.PkgName); ok && name.Name() == "." {
			dotted[name.Imported()] = spec.Pos()
		}
	}
	ast.PreorderStack(file.Syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok || p.Info.Uses[id] == nil || isAssigned(id, stack[len(stack)-1]) {
			return true
		}
		declared := token.NoPos
		switch obj := p.Info.Uses[id]; {
		case mustBeUsed(obj):
			declared = obj.Pos()
		case obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope():
			declared = dotted[obj.Pkg()]
		}
		if first, seen := index[declared]; seen {
			index[declared] = gosrc.Span(first.Pos(), id.Pos())
		} else if declared.IsValid() {
			index[declared] = gosrc.Span(id.Pos(), id.Pos())
		}
		return true
	})
	return index
}

func mustBeUsed(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Var:
		return obj.Kind() == types.LocalVar
	case *types.Label, *types.PkgName:
		return true
	}
	return false
}

// isAssigned reports whether id is only written, which Go does not count as a use.
func isAssigned(id ast.Expr, parent ast.Node) bool {
	switch s := parent.(type) {
	case *ast.AssignStmt:
		return (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) && slices.Contains(s.Lhs, id)
	case *ast.RangeStmt:
		return s.Key == id || s.Value == id
	}
	return false
}

// leavesUnused reports whether deleting n would leave a name unused. The edit then keeps n as dead code.
func (f *finder) leavesUnused(n ast.Node) bool {
	for declared, uses := range f.reads {
		if !gosrc.Contains(n, declared) && gosrc.Contains(n, uses.Pos()) && gosrc.Contains(n, uses.End()) {
			return true
		}
	}
	return false
}
