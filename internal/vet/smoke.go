package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Some tests have no assertion and need none, because to finish is to pass. This file tells them from tests
// whose assertion was forgotten.

var (
	// aboutCrashes matches the words with which authors say that a test only has to finish, in a name or a comment.
	aboutCrashes = regexp.MustCompile(`(?i)panic|crash|explode|blow up|deadlock|\bhang(s|ing)?\b|\bhung\b|\brac(e|es|y)\b|` +
		`infinite|forever|terminat|\bleak|overflow|\bcompile|\bcgo\b|issues? ?/?#?\d|smoke|fuzz`)
	// oddInput matches the names of tests that feed code what tends to crash it.
	oddInput = regexp.MustCompile(`(?i)\b(empty|nil|missing|malformed|corrupt(ed)?|truncated|recursive)\b`)

	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})|_`)
)

func saysItMustFinish(file *ast.File, test *ast.FuncDecl) bool {
	name := camelHump.ReplaceAllString(test.Name.Name, "$1 $2")
	return oddInput.MatchString(name) || aboutCrashes.MatchString(name+" "+test.Doc.Text()) ||
		slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool {
			return test.Pos() < c.Pos() && c.End() < test.End() && aboutCrashes.MatchString(c.Text())
		})
}

// runtimeCall matches the calls of a test that stresses the runtime, or that another test runs as a child process.
var runtimeCall = regexp.MustCompile(`^(runtime(/debug)?\.|os\.Getenv$)`)

// needsNoAssertion reports whether a test is there for the compiler, waits for something, is run by hand or skipped,
// or gets no result that it could check.
func (p *pass) needsNoAssertion(body *ast.BlockStmt) bool {
	actions, results := 0, 0
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			if n.Type != nil && n.Names[0].Name == "_" {
				return true
			}
		case *ast.ForStmt:
			if n.Post == nil {
				return true
			}
		case *ast.Ident:
			if p.isFlag(p.TypesInfo.Uses[n]) {
				return true
			}
		case *ast.CallExpr:
			fn, fun := p.callee(n), p.TypesInfo.Types[n.Fun]
			switch {
			case fn != nil && runtimeCall.MatchString(fn.FullName()):
				return true
			case fun.IsType() || fun.IsBuiltin() || fn != nil && (takesHandle(fn) || strings.HasPrefix(p.calleeName(n), "(*testing.")):
			case p.TypesInfo.Types[n].IsVoid():
				actions++
			default:
				results++
			}
		}
	}
	return actions > 0 && results == 0 || p.alwaysSkips(body)
}

func (p *pass) isFlag(obj types.Object) bool {
	spec, ok := p.declared[obj].(*ast.ValueSpec)
	return ok && len(spec.Values) == 1 && strings.HasPrefix(p.calleeName(spec.Values[0]), "flag.")
}

func (p *pass) alwaysSkips(body *ast.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		call, ok := s.(*ast.ExprStmt)
		return ok && strings.HasPrefix(p.calleeName(call.X), "(*testing.common).Skip")
	})
}
