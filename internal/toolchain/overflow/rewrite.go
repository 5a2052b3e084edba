package overflow

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// checks names the function that does each operation.
var checks = map[token.Token]string{
	token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul",
	token.ADD_ASSIGN: "Add", token.SUB_ASSIGN: "Sub", token.MUL_ASSIGN: "Mul", token.INC: "Add", token.DEC: "Sub",
}

// A rewriter changes one file.
type rewriter struct {
	*gosrc.File
	info    *types.Info
	excused map[int]bool // lines
	// Calls nest, so at one place the outer ones open first, and the inner ones close first.
	opening, closing []gosrc.Edit
}

// Rewrite returns the edits that put a file's signed arithmetic into calls of the checks.
func Rewrite(file *gosrc.File, info *types.Info) []gosrc.Edit {
	r := &rewriter{File: file, info: info, excused: map[int]bool{}}
	for _, group := range file.Syntax.Comments {
		for _, c := range group.List {
			if strings.HasPrefix(c.Text, Excuse) {
				line, before := file.Line(c.Pos()), file.Source[:file.Offset(c.Pos())]
				standsAlone := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) == ""
				r.excused[line], r.excused[line+1] = true, r.excused[line+1] || standsAlone
			}
		}
	}
	for _, fn := range file.Funcs() {
		// Code that may not grow its stack cannot call anything.
		if fn.Body != nil && (fn.Doc == nil || !strings.Contains(file.Text(fn.Doc), "//go:nosplit")) {
			ast.PreorderStack(fn.Body, nil, r.visit)
		}
	}
	slices.Reverse(r.closing)
	return append(r.closing, r.opening...)
}

func (r *rewriter) visit(n ast.Node, stack []ast.Node) bool {
	if x, ok := n.(ast.Expr); ok && r.info.Types[x].Value != nil {
		return false
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if checks[n.Op] != "" && (r.hasOwnType(n.X) || r.hasOwnType(n.Y)) && (!r.isSmall(n.X) || !r.isSmall(n.Y)) && r.isChecked(n, n, n.OpPos, stack) {
			r.call(n, Package+"."+checks[n.Op]+"(", "")
			r.opening = append(r.opening, r.Replace(gosrc.Span(n.OpPos, n.OpPos+1), ","))
		}
	case *ast.UnaryExpr:
		if n.Op == token.SUB && r.hasOwnType(n.X) && !r.isSmall(n.X) && r.isChecked(n, n, n.OpPos, stack) {
			r.call(n, Package+".Neg(", "")
			r.opening = append(r.opening, r.Replace(gosrc.Span(n.OpPos, n.OpPos+1), ""))
		}
	case *ast.AssignStmt:
		if checks[n.Tok] != "" {
			r.assignment(n, n.Lhs[0], n.Tok, n.TokPos, "", stack)
		}
	case *ast.IncDecStmt:
		// Counting up to a word's limit takes centuries.
		if loop, ok := stack[len(stack)-1].(*ast.ForStmt); !ok || loop.Post != n || r.info.TypeOf(n.X) != types.Typ[types.Int] {
			r.assignment(n, n.X, n.Tok, n.TokPos, "1", stack)
		}
	}
	return true
}

// call puts a node into the call of a check, whose last argument is the node's text.
func (r *rewriter) call(n ast.Node, start, operand string) {
	text := strings.Join(strings.Fields(r.Text(n)), " ")
	r.opening = append(r.opening, r.Insert(n.Pos(), start))
	r.closing = append(r.closing, r.Insert(n.End(), fmt.Sprintf("%s, %q)", operand, text)))
}

func (r *rewriter) assignment(n ast.Stmt, variable ast.Expr, op token.Token, at token.Pos, operand string, stack []ast.Node) {
	if !r.isChecked(n, variable, at, stack) {
		return
	}
	var inMap bool
	if index, ok := ast.Unparen(variable).(*ast.IndexExpr); ok {
		// The elements of a type parameter may be a map's.
		_, inMap = r.info.TypeOf(index.X).Underlying().(*types.Map)
		inMap = inMap || types.IsInterface(r.info.TypeOf(index.X))
	}
	switch text := r.Text(variable); {
	case !r.hasEffect(variable) && !strings.Contains(text, "\n"):
		r.call(n, text+" = "+Package+"."+checks[op]+"(", operand)
	case !inMap:
		r.call(n, Package+"."+checks[op]+"To(&", operand)
	default:
		return
	}
	r.opening = append(r.opening, r.Replace(gosrc.Span(at, at+2), ","))
}

// isChecked reports whether an operation, whose result has the type of typed, is to get a check.
func (r *rewriter) isChecked(n ast.Node, typed ast.Expr, at token.Pos, stack []ast.Node) bool {
	return mayBeSigned(r.info.TypeOf(typed)) && !r.excused[r.Line(at)] && !r.isMeant(n, stack) && !r.wouldReadEarly(n, stack)
}

// mayBeSigned reports whether t is a signed integer, or a type parameter for numbers of which some are.
func mayBeSigned(t types.Type) bool {
	param, isParam := types.Unalias(t).(*types.TypeParam)
	if !isParam {
		return t != nil && gosrc.IsBasic(t, types.IsInteger) && !gosrc.IsBasic(t, types.IsUnsigned|types.IsUntyped)
	}
	var terms []*types.Term
	var signed bool
	for _, kind := range []types.BasicKind{
		types.Int, types.Int8, types.Int16, types.Int32, types.Int64,
		types.Uint, types.Uint8, types.Uint16, types.Uint32, types.Uint64, types.Uintptr, types.Float32, types.Float64,
	} {
		terms = append(terms, types.NewTerm(true, types.Typ[kind]))
		signed = signed || kind <= types.Int64 && types.Satisfies(types.Typ[kind], param.Underlying().(*types.Interface))
	}
	return signed && types.Satisfies(param, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete())
}

// hasOwnType is false for what takes its type from its context, as 1<<n does, and would lose it in a generic call.
func (r *rewriter) hasOwnType(x ast.Expr) bool {
	if r.info.Types[x].Value != nil {
		return false
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.BinaryExpr:
		return r.hasOwnType(x.X) || x.Op != token.SHL && x.Op != token.SHR && r.hasOwnType(x.Y)
	case *ast.UnaryExpr:
		return x.Op == token.ARROW || r.hasOwnType(x.X)
	}
	return true
}

// isSmall reports whether a value is a length, or a small constant. No sum or product of two of those wraps.
func (r *rewriter) isSmall(x ast.Expr) bool {
	if value := r.info.Types[x].Value; value != nil {
		return len(value.ExactString()) <= 4
	}
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	return ok && r.info.Types[call.Fun].IsBuiltin() && slices.Contains([]string{"len", "cap"}, types.ExprString(call.Fun))
}

// hasEffect reports whether a node calls a function or receives.
func (r *rewriter) hasEffect(root ast.Node) bool { return r.lastEffect(root).IsValid() }

func (r *rewriter) lastEffect(root ast.Node) (last token.Pos) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if fun := r.info.Types[n.Fun]; !fun.IsType() && !fun.IsBuiltin() {
				last = max(last, n.Pos())
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				last = max(last, n.Pos())
			}
		case *ast.FuncLit:
			return false
		}
		return true
	})
	return last
}

// wouldReadEarly reports whether a check would read a variable before a call that may change it. Go's compiler makes
// the calls of an expression first, and then reads the variables; a check is one more call.
func (r *rewriter) wouldReadEarly(n ast.Node, stack []ast.Node) bool {
	whole := n
	for _, outer := range slices.Backward(stack) {
		_, isExpr := outer.(ast.Expr)
		_, isAssignment := outer.(*ast.AssignStmt)
		_, isReturn := outer.(*ast.ReturnStmt)
		if binary, ok := outer.(*ast.BinaryExpr); ok && (binary.Op == token.LAND || binary.Op == token.LOR) || !isExpr && !isAssignment && !isReturn {
			break
		}
		if call, ok := outer.(*ast.CallExpr); ok && !r.info.Types[call.Fun].IsType() && !r.info.Types[call.Fun].IsBuiltin() {
			whole = outer // Its arguments are read before it is made.
			break
		}
		whole = outer
	}
	if r.lastEffect(whole) < n.End() {
		return false
	}
	shared := false
	ast.Inspect(n, func(part ast.Node) bool {
		switch part := part.(type) {
		case *ast.Ident:
			v, isVar := r.info.Uses[part].(*types.Var)
			shared = shared || isVar && !r.isPrivate(v, stack[0])
		case *ast.IndexExpr, *ast.StarExpr:
			shared = true
		}
		return true
	})
	return shared
}

// isPrivate reports whether no call can change a variable: it is local, and nothing in the body has its address.
func (r *rewriter) isPrivate(v *types.Var, body ast.Node) bool {
	private := !v.IsField() && v.Parent() != v.Pkg().Scope()
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && r.info.Uses[id] == v {
			address, _ := stack[len(stack)-1].(*ast.UnaryExpr)
			_, selected := stack[len(stack)-1].(*ast.SelectorExpr)
			captured := slices.ContainsFunc(stack, func(outer ast.Node) bool {
				_, isFunc := outer.(*ast.FuncLit)
				return isFunc && !gosrc.Contains(outer, v.Pos())
			})
			private = private && !captured && !selected && (address == nil || address.Op != token.AND)
		}
		return private
	})
	return private
}
