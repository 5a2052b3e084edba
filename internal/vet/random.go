package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// randomValue matches the functions that give one value from the global source. Read, Perm and Shuffle make filler,
// whose content is not meant to matter.
var randomValue = regexp.MustCompile(`^math/rand(/v2)?\.(Int|Uint|Float|NormFloat|ExpFloat|N$)`)

// checkRandomness reports the first random input of an example test. A test that draws values in a loop is a
// randomized test on purpose, and is left alone.
func (p *pass) checkRandomness(test *ast.FuncDecl) {
	if call := p.randomInput(test.Body, map[ast.Node]bool{}); call != nil && !p.seedsGlobally() {
		p.report(call, unseeded, test.Name.Name+
			" takes an unseeded random input, so a failure may not repeat: use a fixed value, or make it a property")
	}
}

// randomInput returns the first call in body that gives an unseeded random value outside a loop, itself or by a helper.
// It notes in seen whether there is one.
func (p *pass) randomInput(body ast.Node, seen map[ast.Node]bool) (found *ast.CallExpr) {
	seen[body] = false
	randomized := false
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return true
		}
		switch {
		case p.calleeName(call) == "time.Sleep" || isIncidental(stack):
			return false
		case p.isUnseeded(call) || p.isRandomHelper(p.functions[p.callee(call)], seen):
			randomized = randomized || p.repeats(stack)
			if found == nil {
				found = call
			}
		}
		return true
	})
	seen[body] = found != nil && !randomized
	if randomized {
		return nil
	}
	return found
}

var incidental = regexp.MustCompile(`(?i)seed|port$|suffix|dir$|path$`)

// isIncidental reports whether the value below stack goes into a variable named for something other than an input.
func isIncidental(stack []ast.Node) bool {
	return slices.ContainsFunc(stack, func(n ast.Node) bool {
		s, ok := n.(*ast.AssignStmt)
		return ok && incidental.MatchString(types.ExprString(s.Lhs[0]))
	})
}

func (p *pass) isRandomHelper(helper *ast.FuncDecl, seen map[ast.Node]bool) bool {
	if helper == nil || !p.inTestFile(helper) || helper.Type.Results == nil {
		return false
	}
	if _, known := seen[helper.Body]; !known {
		p.randomInput(helper.Body, seen)
	}
	return seen[helper.Body]
}

// isUnseeded reports whether call draws a value from the global source, or from one seeded by the time, unlogged.
func (p *pass) isUnseeded(call *ast.CallExpr) bool {
	name := p.calleeName(call)
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !strings.HasPrefix(name, "(*math/rand") {
		return randomValue.MatchString(name)
	}
	if !randomValue.MatchString("math/rand." + method.Sel.Name) {
		return false
	}
	// A seed that is kept in a variable can be logged, so only the clock written in place counts.
	return p.readsClock(p.resolve(method.X))
}

// repeats reports whether the code below stack may run many times, other than once for each row of a table.
func (p *pass) repeats(stack []ast.Node) bool {
	for i, n := range stack {
		switch n := n.(type) {
		case *ast.ForStmt:
			return true
		case *ast.RangeStmt:
			row := p.TypesInfo.TypeOf(n.Value)
			if row == nil {
				return true
			}
			if _, table := row.Underlying().(*types.Struct); !table {
				return true
			}
		case *ast.FuncLit:
			if p.calleeName(stack[i-1]) != "(*testing.T).Run" {
				return true
			}
		}
	}
	return false
}

// seedsGlobally reports whether any of the package's code gives the global source a seed other than the time.
func (p *pass) seedsGlobally() bool {
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if p.calleeName(n) == "math/rand.Seed" && !p.readsClock(n) {
				return true
			}
		}
	}
	return false
}

func (p *pass) readsClock(root ast.Node) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(root)), func(n ast.Node) bool { return p.calleeName(n) == "time.Now" })
}
