package promote

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A folder puts the values of an input's choices in the place of their parameters.
type folder struct {
	file   *gosrc.File
	values map[string]string // constant expressions, by parameter
}

// choices returns the values of an input's bools, and of its numbers that pick something, by parameter.
func choices(params []target.Param, input corpus.Entry) map[string]string {
	values := map[string]string{}
	for i, v := range input {
		if n, ok := corpus.As[uint8](v); ok && len(params[i].Choices) > 0 {
			values[params[i].Name] = fmt.Sprint(n)
		} else if v.Type() == "bool" || len(params[i].Choices) > 0 {
			values[params[i].Name] = v.String()
		}
	}
	return values
}

// value returns the value of an expression that depends on those parameters and on nothing else, or nil.
func (d folder) value(x ast.Expr) constant.Value {
	var edits []gosrc.Edit
	for n := range ast.Preorder(x) {
		if id, ok := n.(*ast.Ident); ok && d.values[id.Name] != "" {
			edits = append(edits, d.file.Replace(id, d.values[id.Name]))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	result, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, d.file.Edited(x, edits...)) // Without a value it stays.
	return result.Value
}

func (d folder) edits(root ast.Node) (edits []gosrc.Edit) {
	ast.Inspect(root, func(n ast.Node) bool {
		before := len(edits)
		switch n := n.(type) {
		case *ast.IfStmt:
			if v := d.value(n.Cond); v != nil && constant.BoolVal(v) {
				edits = append(edits, d.file.Replace(n, d.file.Text(n.Body.List[0])))
			} else if v != nil {
				edits = append(edits, remove(d.file, n))
			}
		case *ast.KeyValueExpr:
			if v := d.value(n.Value); v != nil && v.String() == "false" {
				edits = append(edits, remove(d.file, n))
			}
		case *ast.SelectorExpr:
			edits = append(edits, d.edits(n.X)...)
			return false // A field may have a parameter's name.
		case *ast.IndexExpr:
			list, isList := n.X.(*ast.CompositeLit)
			if !isList {
				break
			}
			if v := d.value(n.Index); v != nil {
				i, _ := constant.Int64Val(v)
				edits = append(edits, d.file.Replace(n, d.file.Text(list.Elts[i])))
			}
		case ast.Expr:
			if v := d.value(n); v != nil {
				edits = append(edits, d.file.Replace(n, v.String()))
			}
		}
		return len(edits) == before
	})
	return edits
}
