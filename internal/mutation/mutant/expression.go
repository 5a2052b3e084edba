package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// An operatorSwap puts one binary operator in place of another.
type operatorSwap struct {
	to       token.Token
	operator Operator
	function string // of package switches
}

var operatorSwaps = map[token.Token]operatorSwap{
	token.ADD:     {token.SUB, Arithmetic, "Add"},
	token.SUB:     {token.ADD, Arithmetic, "Sub"},
	token.MUL:     {token.QUO, Arithmetic, "Mul"},
	token.QUO:     {token.MUL, Arithmetic, "Quo"},
	token.REM:     {token.MUL, Arithmetic, "Rem"},
	token.AND:     {token.OR, Arithmetic, "And"},
	token.OR:      {token.AND, Arithmetic, "Or"},
	token.XOR:     {token.AND, Arithmetic, "Xor"},
	token.AND_NOT: {token.AND, Arithmetic, "AndNot"},
	token.SHL:     {token.SHR, Arithmetic, "Shl"},
	token.SHR:     {token.SHL, Arithmetic, "Shr"},
	token.LSS:     {token.LEQ, Boundary, "Lss"},
	token.LEQ:     {token.LSS, Boundary, "Leq"},
	token.GTR:     {token.GEQ, Boundary, "Gtr"},
	token.GEQ:     {token.GTR, Boundary, "Geq"},
	token.LAND:    {token.LOR, Logic, "Not"},
	token.LOR:     {token.LAND, Logic, "Not"},
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func (f *finder) binary(e *ast.BinaryExpr) {
	if f.typeOf(e.X) == nil || f.typeOf(e.Y) == nil {
		return
	}
	if _, ok := opposites[e.Op]; ok {
		f.negate(e)
	}
	t, ok := operatorSwaps[e.Op]
	if !ok {
		return
	}
	edit := swapEdit(f.file, e, t.to, f.parent())
	switch t.operator {
	case Logic:
		// By De Morgan's law, negating both operands and the result swaps && and ||, and keeps the short circuit.
		f.add(Logic, e.OpPos, edit, f.call(e.X, t.function, e.X), f.call(e.Y, t.function, e.Y), f.call(e, t.function, e))
		f.operand(e.X, e.Op)
		f.operand(e.Y, e.Op)
	case Boundary:
		p := f.wrap(e, "("+switchesName+"."+t.function+"("+number+", ", ")"+untyped+")")
		p.comma = tokenAt(e.OpPos, e.Op)
		f.add(Boundary, e.OpPos, edit, p)
	default:
		undo := setUntilUndo(&e.Op, t.to)
		_, viable := f.recheck(e)
		undo()
		if viable {
			p := f.call(e, t.function, e)
			p.comma = tokenAt(e.OpPos, e.Op)
			f.add(Arithmetic, e.OpPos, edit, p)
		}
	}
}

// negate flips a comparison's result, which works for every pair of types that Go can compare.
func (f *finder) negate(e *ast.BinaryExpr) {
	edit := f.file.Replace(tokenAt(e.OpPos, e.Op), opposites[e.Op].String())
	if e.Op != token.EQL && e.Op != token.NEQ && !gosrc.IsBasic(f.typeOf(e.X), types.IsInteger|types.IsString) {
		edit = f.file.Replace(e, "!("+f.file.Text(e)+")") // With NaN, a >= b is not the opposite of a < b.
	}
	f.add(Negation, e.OpPos, edit, f.wrap(e, "(", " != ("+isOn+untyped+"))"))
}

// swapEdit changes e's operator, and adds the parentheses that keep its operands where the precedence differs.
func swapEdit(f *gosrc.File, e *ast.BinaryExpr, to token.Token, parent ast.Node) gosrc.Edit {
	op := tokenAt(e.OpPos, e.Op)
	operand := func(x ast.Expr, atLeast int) string {
		if b, ok := x.(*ast.BinaryExpr); ok && b.Op.Precedence() < atLeast {
			return "(" + f.Text(x) + ")"
		}
		return f.Text(x)
	}
	word := to.String()
	if y, ok := e.Y.(*ast.UnaryExpr); ok && y.Pos() == op.End() {
		word += " " // a+-b must not become a--b.
	} else if _, ok := e.Y.(*ast.StarExpr); ok && e.Y.Pos() == op.End() {
		word += " " // Nor may a**p open a comment.
	}
	middle := f.Text(gosrc.Span(e.X.End(), op.Pos())) + word + f.Text(gosrc.Span(op.End(), e.Y.Pos()))
	whole := operand(e.X, to.Precedence()) + middle + operand(e.Y, to.Precedence()+1)
	if outer, ok := parent.(*ast.BinaryExpr); ok {
		if p := outer.Op.Precedence(); p > to.Precedence() || p == to.Precedence() && outer.Y == e {
			whole = "(" + whole + ")"
		}
	}
	if small := f.Replace(op, word); f.Edited(e, small) == whole {
		return small
	}
	return f.Replace(e, whole)
}

func (f *finder) unary(e *ast.UnaryExpr) {
	if f.typeOf(e) == nil {
		return
	}
	switch e.Op {
	case token.SUB:
		f.add(Arithmetic, e.OpPos, dropOperator(f.file, e), f.call(e, "Neg", e))
	case token.NOT:
		f.add(Negation, e.OpPos, dropOperator(f.file, e), f.call(e, "Not", e))
	}
}

func dropOperator(f *gosrc.File, e *ast.UnaryExpr) gosrc.Edit {
	if before := f.Source[f.Offset(e.Pos())-1]; 'a' <= before && before <= 'z' {
		return f.Replace(e, " "+f.Text(e.X)) // It follows a keyword.
	}
	return f.Replace(e, f.Text(e.X))
}

// operand makes one side of && or || a constant, which shows whether any test depends on that side alone.
func (f *finder) operand(e ast.Expr, op token.Token) {
	inner, chained := ast.Unparen(e).(*ast.BinaryExpr)
	// A constant in place of a named boolean could change the type of the whole.
	if (!chained || inner.Op != op) && types.Identical(f.typeOf(e), types.Typ[types.Bool]) {
		f.force(e, op == token.LAND)
	}
}

// force makes a condition true or false without evaluating it.
func (f *finder) force(e ast.Expr, value bool) {
	if e == nil || f.isConstant(e) {
		return
	}
	operator, join, before := True, " || ", "("+isOn+untyped+" || ("
	if !value {
		operator, join, before = False, " && ", "(!"+isOn+untyped+" && ("
	}
	text := f.boolean(value, e.Pos())
	if f.leavesUnused(e) {
		kept := f.file.Text(e)
		if b, ok := e.(*ast.BinaryExpr); ok && b.Op == token.LOR {
			kept = "(" + kept + ")"
		}
		text += join + kept
		if _, isOperand := f.path[len(f.path)-1].(*ast.BinaryExpr); isOperand {
			text = "(" + text + ")"
		}
	}
	f.add(operator, e.Pos(), f.file.Replace(e, text), f.wrap(e, before, "))"))
}

// boolean returns a way to write value at pos, where true and false may be shadowed.
func (s scope) boolean(value bool, pos token.Pos) string {
	if name := strconv.FormatBool(value); s.lookup(name, pos) == types.Universe.Lookup(name) {
		return name
	}
	return booleanExpr(value)
}

func booleanExpr(value bool) string {
	if value {
		return "(0 == 0)"
	}
	return "(0 != 0)"
}
