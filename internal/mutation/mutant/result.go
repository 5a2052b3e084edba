package mutant

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// function empties a function's body.
func (f *finder) function(signature *ast.FuncType, body *ast.BlockStmt) {
	if body == nil {
		return
	}
	results := resultTypes(signature)
	if len(results) > 0 {
		f.markTerminating(body)
	}
	if _, returns := lastOf(body.List).(*ast.ReturnStmt); !worthEmptying(body.List) || returns && len(body.List) == 1 {
		return
	}
	early := "return"
	if len(results) > 0 && signature.Results.List[0].Names == nil {
		zeros := f.zeros(results, body.Lbrace)
		if zeros == "" {
			return
		}
		early += " " + zeros
	}
	edit := f.file.Replace(body, "{ "+early+" }")
	switch {
	case f.leavesUnused(body):
		edit = f.file.Replace(tokenAt(body.Lbrace, token.LBRACE), "{ "+early+";")
	case len(results) == 0:
		edit.Replacement = "{}"
	}
	// The body shares a scope with the parameters, so in a block of its own its := would mean something else.
	f.add(Block, body.Lbrace, edit, f.wrap(inside(body), "if "+isOn+" { "+oneLine(early)+" };", ""))
}

// resultTypes returns the syntax of each result's type.
func resultTypes(signature *ast.FuncType) (results []ast.Expr) {
	if signature.Results == nil {
		return nil
	}
	for _, field := range signature.Results.List {
		results = append(results, slices.Repeat([]ast.Expr{field.Type}, max(1, len(field.Names)))...)
	}
	return results
}

func (f *finder) enclosingSignature() *ast.FuncType {
	for _, n := range slices.Backward(f.path) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n.Type
		case *ast.FuncDecl:
			return n.Type
		}
	}
	return nil
}

// results makes each result of a return statement its zero value in turn, and a boolean true as well.
func (f *finder) results(s *ast.ReturnStmt) {
	results := resultTypes(f.enclosingSignature())
	if len(s.Results) == 1 && len(results) > 1 {
		f.result(Zero, s, s.Results[0], f.zeros(results, s.Pos()))
		return
	}
	for i, e := range s.Results {
		t := f.typeOf(results[i])
		switch {
		case t == nil || f.isZero(e, t):
		case gosrc.IsBasic(t, types.IsBoolean):
			if !f.isConstant(e) {
				f.result(True, s, e, f.boolean(true, s.Pos()))
			}
			f.result(False, s, e, f.boolean(false, s.Pos()))
		case types.Identical(t, types.Universe.Lookup("error").Type()):
			f.result(NilError, s, e, f.zero(results[i], s.Pos()))
		default:
			f.result(Zero, s, e, f.zero(results[i], s.Pos()))
		}
	}
}

// result returns value in place of e. It copies the statement rather than pass e to a function, which would read a
// variable too early in `return v, decode(&v)`.
func (f *finder) result(op Operator, s *ast.ReturnStmt, e ast.Expr, value string) {
	if value == "" {
		return
	}
	if e.Pos() == tokenAt(s.Return, token.RETURN).End() {
		value = " " + value
	}
	edit := f.file.Replace(e, value)
	mutated := f.file.Edited(s, edit)
	if f.leavesUnused(e) {
		edit = f.file.Replace(s, "if "+f.boolean(true, s.Pos())+" { "+mutated+" } else { "+f.file.Text(s)+" }")
	}
	f.add(op, e.Pos(), edit, f.instead(s, mutated))
}

// isZero reports whether e is plainly the zero value of t.
func (f *finder) isZero(e ast.Expr, t types.Type) bool {
	tv := f.Info.Types[e]
	if tv.IsNil() {
		return true
	}
	if _, generic := t.(*types.TypeParam); types.IsInterface(t) && !generic {
		return false
	}
	switch v := tv.Value; {
	case v == nil:
		literal, ok := ast.Unparen(e).(*ast.CompositeLit)
		return ok && len(literal.Elts) == 0 && !isNilable(t) || f.file.Text(e) == "*new("+t.String()+")"
	case v.Kind() == constant.Bool:
		return !constant.BoolVal(v)
	case v.Kind() == constant.String:
		return constant.StringVal(v) == ""
	default:
		return constant.Sign(v) == 0
	}
}

func isNilable(t types.Type) bool { return types.AssignableTo(types.Typ[types.UntypedNil], t) }

// zero returns a way to write the zero value of a type at pos, or "" if a name that it needs is shadowed there.
func (f *finder) zero(typ ast.Expr, pos token.Pos) string {
	t := f.typeOf(typ)
	text := f.file.Text(ast.Unparen(typ)) + "{}"
	switch _, generic := types.Unalias(t).(*types.TypeParam); {
	case t == nil:
		return ""
	case gosrc.IsBasic(t, types.IsNumeric):
		return "0"
	case gosrc.IsBasic(t, types.IsString):
		return `""`
	case gosrc.IsBasic(t, types.IsBoolean):
		return f.boolean(false, pos)
	case generic:
		text = "*new(" + f.file.Text(typ) + ")"
	case isNilable(t):
		text = "nil"
	}
	if tv, ok := f.eval(pos, text); !ok || !tv.IsNil() && (text == "nil" || !types.Identical(tv.Type, t)) {
		return ""
	}
	return text
}

func (f *finder) zeros(results []ast.Expr, pos token.Pos) string {
	values := make([]string, len(results))
	for i, typ := range results {
		if values[i] = f.zero(typ, pos); values[i] == "" {
			return ""
		}
	}
	return strings.Join(values, ", ")
}
