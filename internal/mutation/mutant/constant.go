package mutant

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A constantChange is one change inside a constant expression.
//
// A switch at that spot would make the expression a variable, which loses Go's exact arithmetic, so the type checker
// computes the changed expression, and the switch chooses between the original and that value.
type constantChange struct {
	operator Operator
	at       token.Pos
	edit     gosrc.Edit
	apply    func() (undo func())
}

// changesIn lists the changes to a constant expression. Each group holds alternatives, of which the first viable one
// is wanted.
func (f *finder) changesIn(root ast.Expr) (groups [][]constantChange) {
	ast.PreorderStack(root, f.path[:len(f.path)-1:len(f.path)-1], func(n ast.Node, stack []ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || !f.isConstant(e) {
			return false // Such as the array in len(array).
		}
		add := func(op Operator, at token.Pos, edit gosrc.Edit, apply func() func()) {
			groups = append(groups, []constantChange{{op, at, edit, apply}})
		}
		switch e := e.(type) {
		case *ast.BasicLit:
			groups = append(groups, f.literalChanges(e)...)
		case *ast.BinaryExpr:
			if t, ok := operatorSwaps[e.Op]; ok {
				add(t.operator, e.OpPos, swapEdit(f.file, e, t.to, stack[len(stack)-1]), func() func() { return setUntilUndo(&e.Op, t.to) })
			}
		case *ast.UnaryExpr:
			if e.Op == token.SUB {
				add(Arithmetic, e.OpPos, dropOperator(f.file, e), func() func() { return setUntilUndo(&e.Op, token.ADD) })
			}
		case *ast.Ident:
			if to, ok := map[string]Operator{"true": False, "false": True}[e.Name]; ok && f.Info.Uses[e].Pkg() == nil {
				add(to, e.Pos(), f.file.Replace(e, string(to)), func() func() { return setUntilUndo(&e.Name, string(to)) })
			}
		}
		return true
	})
	return slices.DeleteFunc(groups, func(g []constantChange) bool { return !f.want(f.file.Line(g[0].at)) })
}

func (f *finder) literalChanges(lit *ast.BasicLit) (groups [][]constantChange) {
	add := func(op Operator, alternatives ...string) {
		var group []constantChange
		for _, text := range alternatives {
			apply := func() func() { return setUntilUndo(&lit.Value, text) }
			group = append(group, constantChange{op, lit.Pos(), f.file.Replace(lit, text), apply})
		}
		groups = append(groups, group)
	}
	value := constant.MakeFromLiteral(lit.Value, lit.Kind, 0)
	switch lit.Kind {
	case token.INT, token.FLOAT:
		one := constant.MakeInt64(1)
		alternatives := []string{numberLike(lit, constant.BinaryOp(value, token.ADD, one))}
		if constant.Compare(value, token.GEQ, one) {
			alternatives = append(alternatives, numberLike(lit, constant.BinaryOp(value, token.SUB, one)))
		}
		add(Number, alternatives...)
	case token.STRING:
		add(String, `""`, `"gnaw"`)
		if f.patterns[lit] {
			for _, pattern := range negatedClasses(constant.StringVal(value)) {
				add(Regexp, stringLike(lit, pattern))
			}
		}
	}
	return groups
}

// numberLike writes v as a literal of the same kind and base as lit.
func numberLike(lit *ast.BasicLit, v constant.Value) string {
	if lit.Kind == token.FLOAT {
		return literal(constant.ToFloat(v))
	}
	n, small := constant.Uint64Val(v)
	if small && len(lit.Value) > 1 && lit.Value[0] == '0' {
		if base, ok := map[string]int{"0x": 16, "0o": 8, "0b": 2}[strings.ToLower(lit.Value[:2])]; ok {
			return lit.Value[:2] + strconv.FormatUint(n, base)
		}
		return "0" + strconv.FormatUint(n, 8)
	}
	return literal(v)
}

func stringLike(lit *ast.BasicLit, s string) string {
	if lit.Value[0] == '`' {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

// literal writes v as an untyped constant of its kind.
func literal(v constant.Value) string {
	switch v.Kind() {
	case constant.Bool:
		return booleanExpr(constant.BoolVal(v))
	case constant.Float:
		x, _ := constant.Float64Val(v)
		text := strconv.FormatFloat(x, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case constant.Complex:
		return "(" + literal(constant.Real(v)) + " + " + literal(constant.Imag(v)) + "i)"
	}
	return v.ExactString()
}

func equal(a, b constant.Value) bool {
	numeric := func(v constant.Value) bool { return v.Kind() >= constant.Int }
	return (a.Kind() == b.Kind() || numeric(a) && numeric(b)) && constant.Compare(a, token.EQL, b)
}

// constant mutates a whole constant expression that stands where a variable could.
func (f *finder) constant(e ast.Expr) {
	for _, group := range f.changesIn(e) {
		for _, change := range group {
			undo := change.apply()
			value := f.fold(e)
			undo()
			if value != nil && !equal(value, f.Info.Types[e].Value) {
				f.add(change.operator, change.at, change.edit, f.pick(e, value))
				break
			}
		}
	}
}

// pick switches between a constant expression and another value.
func (s scope) pick(e ast.Expr, value constant.Value) patch {
	p := s.call(e, "Pick", e)
	p.after = ", " + literal(value) + ")"
	return p
}

// fold returns the value of the changed constant e, or nil if it no longer compiles where it stands.
func (f *finder) fold(e ast.Expr) constant.Value {
	alone, ok := f.recheck(e)
	if !ok || alone.Value == nil {
		return nil
	}
	value := f.convert(alone.Value, f.typeOf(e), e.Pos())
	if value == nil || !f.fitsParent(e, value) {
		return nil
	}
	return value
}

// convert rounds v to type t, and returns nil if it does not fit.
func (f *finder) convert(v constant.Value, t types.Type, pos token.Pos) constant.Value {
	if t == nil {
		return nil
	}
	if param, ok := t.(*types.TypeParam); ok {
		if _, fits := f.eval(pos, "[]"+param.Obj().Name()+"{"+literal(v)+"}"); !fits {
			return nil
		}
		return v
	}
	if !gosrc.IsBasic(t, types.IsNumeric) {
		return v
	}
	tv, _ := types.Eval(f.Fset, nil, token.NoPos, t.Underlying().String()+"("+literal(v)+")")
	return tv.Value
}

// fitsParent applies the rules that Go has for constants alone: no division by zero, no index out of range, no
// negative size or shift, and no case or key twice.
func (f *finder) fitsParent(e ast.Expr, value constant.Value) bool {
	var siblings []ast.Expr
	switch parent := f.parent().(type) {
	case *ast.BinaryExpr, *ast.IndexExpr, *ast.SliceExpr:
		_, ok := f.recheck(parent.(ast.Expr))
		return ok
	case *ast.CallExpr:
		if fun := f.Info.Types[parent.Fun]; fun.IsBuiltin() || fun.IsType() {
			_, ok := f.recheck(parent)
			return ok
		}
	case *ast.AssignStmt:
		if op, compound := compoundOperators[parent.Tok]; compound {
			_, ok := f.recheck(&ast.BinaryExpr{X: parent.Lhs[0], Op: op, OpPos: parent.TokPos, Y: e})
			return ok
		}
	case *ast.CaseClause:
		for _, clause := range f.path[len(f.path)-3].(*ast.BlockStmt).List {
			siblings = append(siblings, clause.(*ast.CaseClause).List...)
		}
	case *ast.KeyValueExpr:
		if parent.Key == e {
			for _, element := range f.path[len(f.path)-3].(*ast.CompositeLit).Elts {
				siblings = append(siblings, element.(*ast.KeyValueExpr).Key)
			}
		}
	}
	return !slices.ContainsFunc(siblings, func(s ast.Expr) bool {
		return s != e && f.isConstant(s) && equal(f.Info.Types[s].Value, value)
	})
}

// needsConstant reports whether Go demands a constant at the end of path: an array's length, or an index in a literal.
func (p *Package) needsConstant(path []ast.Node) bool {
	switch parent := path[len(path)-2].(type) {
	case *ast.ArrayType:
		return true
	case *ast.KeyValueExpr:
		t := p.typeOf(path[len(path)-3].(ast.Expr))
		if t == nil {
			return true
		}
		if pointer, ok := t.Underlying().(*types.Pointer); ok { // An element of []*T may leave out its &T.
			t = pointer.Elem()
		}
		return parent.Key == path[len(path)-1] && !isMap(t)
	}
	return false
}
