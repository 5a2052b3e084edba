package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// checks is a set of the ways in which some code can fail a test.
type checks uint8

const (
	checksValues checks = 1 << iota // or anything that cannot be followed
	checksMocks
	checksTypes
)

// A helper is the fact that a function which is handed a test checks no value.
type helper struct{ Checks checks }

func (*helper) AFact() {}

func (h *helper) String() string { return fmt.Sprint("helper ", h.Checks) }

func (p *pass) exportHelpers() {
	for fn, decl := range p.functions {
		if fn.Exported() && !p.inTestFile(decl) && takesHandle(fn) && len(p.TypeErrors) == 0 {
			if c := p.checksIn(decl.Body); c&checksValues == 0 {
				p.ExportObjectFact(fn, &helper{c})
			}
		}
	}
}

func (p *pass) checkAssertions(file *ast.File, test *ast.FuncDecl) {
	name := test.Name.Name
	switch c := p.checksIn(test.Body); {
	case c&checksValues != 0:
	case c&checksMocks != 0:
		p.report(test.Name, onlyMocks, name+" checks only mock expectations, and no result")
	case c&checksTypes != 0:
		p.report(test.Name, onlyTypes, name+" checks only types, so any value passes")
	case !saysItMustFinish(file, test) && !p.needsNoAssertion(test.Body):
		p.report(test.Name, noAssertion, name+" has no assertion: check a result, or say in a comment that it must not panic")
	}
}

// isHandle reports whether a value of type t can fail a test, as *testing.T and the interfaces for it can.
func isHandle(t types.Type) bool {
	return t != nil && slices.ContainsFunc(failingMethods, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		fn, ok := method.(*types.Func)
		return ok && fn.Signature().Results().Len() == 0
	})
}

var failingMethods = []string{"Errorf", "Fatalf", "Error", "Fatal", "Fail", "FailNow"}

func takesHandle(fn *types.Func) bool {
	return slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), func(v *types.Var) bool {
		return isHandle(v.Type())
	})
}

// A search gathers the checks in some code and in all that it refers to.
type search struct {
	*pass
	seen  map[ast.Node]bool
	found checks
}

func (p *pass) checksIn(body ast.Node) checks {
	s := &search{pass: p, seen: map[ast.Node]bool{}}
	s.walk(body)
	return s.found
}

func (s *search) walk(root ast.Node) {
	if s.seen[root] {
		return
	}
	s.seen[root] = true
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
			s.found |= checksValues // It fails by hanging, or under the race detector.
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				s.found |= checksValues
			}
		case *ast.ValueSpec:
			if n.Type != nil && n.Names[0].Name == "_" && len(n.Values) == 1 && s.isResult(n.Values[0]) &&
				!types.IsInterface(s.TypesInfo.TypeOf(n.Type)) {
				s.found |= checksTypes
			}
		case *ast.CallExpr:
			return s.call(n, stack)
		case *ast.Ident:
			s.name(n, stack)
		}
		return s.found&checksValues == 0
	})
}

// endingCall matches the functions that end a test without its *testing.T, or wait for goroutines.
var endingCall = regexp.MustCompile(`^(os\.Exit|log\.(Fatal|Panic).*|.*\.[Mm]ust\w*|\(\*sync\.WaitGroup\)\..*)$`)

// call judges a call, and reports whether its parts still need to be.
func (s *search) call(call *ast.CallExpr, stack []ast.Node) bool {
	fn := s.callee(call)
	switch id, _ := ast.Unparen(call.Fun).(*ast.Ident); {
	case s.TypesInfo.Uses[id] == types.Universe.Lookup("panic") || fn != nil && endingCall.MatchString(fn.FullName()):
		s.fails(stack)
	case fn == nil:
	case isMock(fn) && (takesHandle(fn) || fn.Name() == "EXPECT" || s.functions[fn] != nil && s.failsInside(fn)):
		s.found |= checksMocks
		for _, arg := range call.Args {
			if !isHandle(s.TypesInfo.TypeOf(arg)) {
				s.walk(arg)
			}
		}
		return false
	case s.isTypeAssertionCall(fn, call):
		s.found |= checksTypes
		return false
	case strings.HasPrefix(fn.FullName(), "(*testing.T).Run"):
		if _, body := s.function(call.Args[len(call.Args)-1]); body == nil {
			s.found |= checksValues
		}
	}
	return true
}

// failsInside reports whether a mock's method fails the test through a handle that the mock keeps.
func (s *search) failsInside(fn *types.Func) bool {
	for n := range ast.Preorder(s.functions[fn].Body) {
		if e, ok := n.(*ast.SelectorExpr); ok && isHandle(s.TypesInfo.TypeOf(e)) {
			return true
		}
	}
	return false
}

var mockWord = regexp.MustCompile(`(?i)mock|\bspy`)

// isMock reports whether fn makes a mock or is a method of one, going by the names of the types and their packages.
func isMock(fn *types.Func) bool {
	signature := fn.Signature()
	if signature.Recv() != nil {
		return isMockType(signature.Recv().Type())
	}
	return signature.Results().Len() == 1 && isMockType(signature.Results().At(0).Type())
}

func isMockType(t types.Type) bool {
	name := typeName(t)
	return mockWord.MatchString(name[strings.LastIndexByte(name, '/')+1:])
}

// name follows what an identifier refers to.
func (s *search) name(id *ast.Ident, stack []ast.Node) {
	switch obj := s.TypesInfo.Uses[id].(type) {
	case *types.Func:
		if recv := obj.Signature().Recv(); recv != nil && slices.Contains(failingMethods, id.Name) && isHandle(recv.Type()) {
			s.fails(stack)
		} else {
			s.follow(obj.Origin())
		}
	case *types.TypeName:
		// A fake's methods run when the code under test calls them.
		if named, ok := obj.Type().(*types.Named); ok && !isMockType(named) {
			for method := range named.Methods() {
				s.follow(method)
			}
		}
	case *types.Var:
		if decl := s.declared[obj]; decl != nil && s.inTestFile(decl) {
			s.walk(decl)
		}
		if isHandle(obj.Type()) {
			s.handle(id, stack)
		}
	}
}

// follow walks a function if it is test code. The code under test may well panic, but that is no assertion.
func (s *search) follow(fn *types.Func) {
	if decl := s.functions[fn]; decl != nil && (s.inTestFile(decl) || takesHandle(fn)) {
		s.walk(decl.Body)
	} else if decl == nil && s.inTestFile(fn) && !takesHandle(fn) {
		s.found |= checksValues // It is test code of the package under test, which cannot be seen from here.
	}
}

// handle judges one use of a variable such as t.
func (s *search) handle(id *ast.Ident, stack []ast.Node) {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		// The method is judged by its name, unless it is no method of package testing's.
		if used := s.TypesInfo.Uses[parent.Sel]; parent.X == id && used != nil && used.Pkg() != nil && used.Pkg().Path() == "testing" {
			return
		}
	case *ast.AssignStmt:
		if gosrc.IsBlank(parent.Lhs[0]) {
			return
		}
	case *ast.CallExpr:
		var known helper
		fn := s.callee(parent)
		if _, body := s.function(parent.Fun); fn == nil && body != nil || fn != nil && s.functions[fn] != nil && takesHandle(fn) {
			return // Its body is walked too.
		}
		if fn != nil && s.ImportObjectFact(fn, &known) {
			s.found |= known.Checks
			return
		}
	}
	if literal := enclosingLiteral(stack); literal != nil && isMockType(s.TypesInfo.TypeOf(literal)) {
		s.found |= checksMocks
		return
	}
	s.found |= checksValues
}

// enclosingLiteral returns the composite literal of which the node below stack is an element.
func enclosingLiteral(stack []ast.Node) *ast.CompositeLit {
	parent := stack[len(stack)-1]
	if _, keyed := parent.(*ast.KeyValueExpr); keyed {
		parent = stack[len(stack)-2]
	}
	literal, _ := parent.(*ast.CompositeLit)
	return literal
}

// fails records a failure, by the innermost condition that leads to it.
func (s *search) fails(stack []ast.Node) {
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.IfStmt:
			s.decidedBy(s.isTypeCheck(n.Cond))
			return
		case *ast.TypeSwitchStmt:
			s.decidedBy(s.switchesOnFixedType(n))
			return
		case *ast.SwitchStmt:
			s.decidedBy(n.Tag != nil && s.describesType(n.Tag))
			return
		}
	}
	s.found |= checksValues
}

func (s *search) decidedBy(typeAlone bool) {
	if typeAlone {
		s.found |= checksTypes
	} else {
		s.found |= checksValues
	}
}
