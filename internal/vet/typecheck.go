package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

// A check of a dynamic type, such as which error came back, is a real one. The checks here are of types that the
// compiler has already fixed.

// isTypeCheck reports whether a condition depends on nothing but such types.
func (p *pass) isTypeCheck(cond ast.Expr) bool {
	switch e := p.resolve(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && p.isTypeCheck(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return p.isTypeCheck(e.X) && p.isTypeCheck(e.Y)
		}
		fixed := func(e ast.Expr) bool {
			return p.TypesInfo.Types[e].Value != nil || p.hasFixedType(p.described(e)) ||
				p.calleeName(p.resolve(e)) == "reflect.TypeFor"
		}
		return p.describesType(e.X) && fixed(e.Y) || p.describesType(e.Y) && fixed(e.X)
	case *ast.TypeAssertExpr:
		return p.isResult(e.X) && !types.Identical(p.TypesInfo.TypeOf(e.Type), p.TypesInfo.TypeOf(cond))
	}
	return false
}

func (p *pass) switchesOnFixedType(s *ast.TypeSwitchStmt) bool {
	for n := range ast.Preorder(s.Assign) {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok {
			return p.isResult(assertion.X)
		}
	}
	return false
}

func (p *pass) isTypeAssertionCall(fn *types.Func, call *ast.CallExpr) bool {
	return isTestify(fn) && strings.HasPrefix(fn.Name(), "IsType") && len(call.Args) >= 3 && p.isResult(call.Args[2])
}

func isTestify(fn *types.Func) bool {
	return strings.HasPrefix(fn.Pkg().Path(), "github.com/stretchr/testify/") && fn.Signature().Recv() == nil
}

func (p *pass) describesType(e ast.Expr) bool { return p.isResult(p.described(e)) }

// described returns x if e is reflect.TypeOf(x), its kind or name, or x printed with %T.
func (p *pass) described(e ast.Expr) ast.Expr {
	call, ok := p.resolve(e).(*ast.CallExpr)
	if !ok {
		return nil
	}
	switch p.calleeName(call) {
	case "reflect.TypeOf":
		return call.Args[0]
	case "(reflect.Type).Kind", "(reflect.Type).Name", "(reflect.Type).String":
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			return p.described(method.X)
		}
	case "fmt.Sprintf":
		if format := p.TypesInfo.Types[call.Args[0]].Value; format != nil && constant.StringVal(format) == "%T" {
			return call.Args[len(call.Args)-1]
		}
	}
	return nil
}

// unboxed returns the value that e puts in an interface, or else e.
func (p *pass) unboxed(e ast.Expr) ast.Expr {
	e = p.resolve(e)
	if call, ok := e.(*ast.CallExpr); ok && p.TypesInfo.Types[call.Fun].IsType() && len(call.Args) == 1 {
		if types.IsInterface(p.TypesInfo.TypeOf(call)) {
			return p.unboxed(call.Args[0])
		}
	}
	return e
}

func (p *pass) hasFixedType(e ast.Expr) bool {
	if e == nil {
		return false
	}
	t := p.TypesInfo.TypeOf(p.unboxed(e))
	return t != nil && !types.IsInterface(t)
}

// isResult reports whether e is a computed value of a fixed type. The type of a literal is checked on purpose.
func (p *pass) isResult(e ast.Expr) bool {
	if !p.hasFixedType(e) {
		return false
	}
	switch e := p.unboxed(e).(type) {
	case *ast.CallExpr:
		fun := p.TypesInfo.Types[e.Fun]
		return !fun.IsType() && !fun.IsBuiltin()
	case *ast.Ident:
		_, variable := p.TypesInfo.Uses[e].(*types.Var)
		return variable
	}
	return false
}
