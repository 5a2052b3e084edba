package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

var compoundOperators = map[token.Token]token.Token{
	token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB, token.MUL_ASSIGN: token.MUL, token.QUO_ASSIGN: token.QUO,
	token.REM_ASSIGN: token.REM, token.AND_ASSIGN: token.AND, token.OR_ASSIGN: token.OR, token.XOR_ASSIGN: token.XOR,
	token.SHL_ASSIGN: token.SHL, token.SHR_ASSIGN: token.SHR, token.AND_NOT_ASSIGN: token.AND_NOT,
}

func (f *finder) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.IfStmt:
		f.force(s.Cond, true)
		f.force(s.Cond, false)
		f.emptyBlock(s.Body)
		if block, ok := s.Else.(*ast.BlockStmt); ok {
			f.emptyBlock(block)
		}
	case *ast.ForStmt:
		// A loop that is always true, or has no body, would mostly just never end.
		f.force(s.Cond, false)
	case *ast.RangeStmt:
		f.emptyBlock(s.Body)
	case *ast.CaseClause:
		f.caseClause(s)
	case *ast.CommClause:
		f.empty(s, s.Body)
	case *ast.ReturnStmt:
		f.results(s)
	case *ast.IncDecStmt:
		to := token.INC + token.DEC - s.Tok
		f.rewrite(Increment, s, f.file.Replace(tokenAt(s.TokPos, s.Tok), to.String()))
	case *ast.AssignStmt:
		f.compoundAssignment(s)
	}
	if op := removal(s); op != "" && f.inList(s) && !f.terminating[s] {
		f.add(op, s.Pos(), f.file.Replace(s, f.without(s)), f.instead(s, ""))
	}
}

// removal returns the operator that removes s, if one does.
func removal(s ast.Stmt) Operator {
	switch s := s.(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt, *ast.SendStmt:
		return Call
	case *ast.IncDecStmt:
		return Assignment
	case *ast.AssignStmt:
		if s.Tok != token.DEFINE && slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return !gosrc.IsBlank(e) }) {
			return Assignment
		}
	}
	return ""
}

// inList reports whether any statement could stand where s does, which is not so in the header of a for, if or switch.
func (f *finder) inList(s ast.Stmt) bool {
	switch parent := f.parent().(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.LabeledStmt:
		return true
	case *ast.CommClause:
		return parent.Comm != s
	}
	return false
}

// instead runs other statements in place of n. The original stays where it is, with its labels and its line numbers,
// and the whole terminates if both do.
func (f *finder) instead(n ast.Node, statements string) patch {
	return f.wrap(n, "if "+isOn+" { "+oneLine(statements)+" } else { ", " }")
}

// without returns the text that takes the place of removed statements.
func (f *finder) without(n ast.Node) string {
	_, labeled := f.parent().(*ast.LabeledStmt)
	if labeled || f.leavesUnused(n) {
		return "if " + f.boolean(false, n.Pos()) + " { " + f.file.Text(n) + " }"
	}
	return ""
}

// rewrite adds a mutant that makes an edit inside the simple statement s.
func (f *finder) rewrite(op Operator, s ast.Stmt, edit gosrc.Edit) {
	p := f.instead(s, f.file.Edited(s, edit))
	if !f.inList(s) {
		p.before, p.after = "func() { "+p.before, p.after+" }()"
	}
	f.add(op, s.Pos(), edit, p)
}

func (f *finder) compoundAssignment(s *ast.AssignStmt) {
	op, ok := compoundOperators[s.Tok]
	if !ok {
		return
	}
	to := operatorSwaps[op].to
	if _, viable := f.recheck(&ast.BinaryExpr{X: s.Lhs[0], Op: to, OpPos: s.TokPos, Y: s.Rhs[0]}); viable {
		f.rewrite(Arithmetic, s, f.file.Replace(tokenAt(s.TokPos, s.Tok), to.String()+"="))
	}
}

func (f *finder) caseClause(c *ast.CaseClause) {
	if s, ok := f.path[len(f.path)-3].(*ast.SwitchStmt); ok && s.Tag == nil {
		for _, cond := range c.List {
			// A switch without a tag compares its cases with a plain bool.
			if gosrc.IsBasic(f.typeOf(cond), types.IsBoolean) {
				f.force(cond, true)
				f.force(cond, false)
			}
		}
	}
	if last, ok := lastOf(c.Body).(*ast.BranchStmt); !ok || last.Tok != token.FALLTHROUGH {
		f.empty(c, c.Body)
	}
}

// worthEmptying is false for a list whose removal would be the mutant of its only statement again.
func worthEmptying(list []ast.Stmt) bool {
	return len(list) > 1 || len(list) == 1 && removal(list[0]) == ""
}

func spanOf(list []ast.Stmt) ast.Node { return gosrc.Span(list[0].Pos(), list[len(list)-1].End()) }

func (f *finder) emptyBlock(b *ast.BlockStmt) {
	if !worthEmptying(b.List) || f.terminating[b] {
		return
	}
	all := spanOf(b.List)
	edit := f.file.Replace(b, "{}")
	if f.leavesUnused(all) {
		edit = f.file.Replace(all, f.without(all))
	}
	f.add(Block, b.Lbrace, edit, f.instead(all, ""))
}

func (f *finder) empty(clause ast.Stmt, list []ast.Stmt) {
	if worthEmptying(list) && !f.terminating[clause] {
		all := spanOf(list)
		f.add(Block, clause.Pos(), f.file.Replace(all, f.without(all)), f.instead(all, ""))
	}
}

// markTerminating marks s, and the statements in it that make it terminating.
func (f *finder) markTerminating(s ast.Stmt) {
	if s == nil {
		return
	}
	f.terminating[s] = true
	var clauses *ast.BlockStmt
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.markTerminating(lastOf(s.List))
	case *ast.CaseClause:
		f.markTerminating(lastOf(s.Body))
	case *ast.CommClause:
		f.markTerminating(lastOf(s.Body))
	case *ast.LabeledStmt:
		f.markTerminating(s.Stmt)
	case *ast.IfStmt:
		f.markTerminating(s.Body)
		f.markTerminating(s.Else)
	case *ast.SwitchStmt:
		clauses = s.Body
	case *ast.TypeSwitchStmt:
		clauses = s.Body
	case *ast.SelectStmt:
		clauses = s.Body
	}
	if clauses != nil {
		for _, clause := range clauses.List {
			f.markTerminating(clause)
		}
	}
}

// lastOf returns the last statement that is not empty, or nil.
func lastOf(list []ast.Stmt) ast.Stmt {
	for _, s := range slices.Backward(list) {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			return s
		}
	}
	return nil
}
