package gosrc

import (
	"go/ast"
	"go/types"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FuncName returns a function's name, or Type.Method without the type's parameters. The IDs of findings depend on it.
func FuncName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() == 0 {
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*"), "[")
	return receiver + "." + fn.Name.Name
}

// HasTestName reports whether fn is named as `go test` wants for a prefix such as Test: TestParse is, and Testify is not.
func HasTestName(fn *ast.FuncDecl, prefix string) bool {
	rest, ok := strings.CutPrefix(fn.Name.Name, prefix)
	first, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(first) && fn.Recv == nil
}

// IsTestingPointer reports whether `go test` takes typ for a pointer to the named type of package testing, such as F.
// It goes by that name alone, because the package may be imported under any name, or with a dot.
func IsTestingPointer(typ ast.Expr, name string) bool {
	text := types.ExprString(typ)
	return text == "*"+name || strings.HasPrefix(text, "*") && strings.HasSuffix(text, "."+name)
}

// IsTestFunc reports whether `go test` takes fn, declared in a test file, for a func PrefixXxx(*testing.Param).
func IsTestFunc(fn *ast.FuncDecl, prefix, param string) bool {
	return HasTestName(fn, prefix) && fn.Type.Params.NumFields() == 1 && IsTestingPointer(fn.Type.Params.List[0].Type, param)
}

// IsFuzzTarget reports whether fn is a func FuzzXxx(*testing.F).
func IsFuzzTarget(fn *ast.FuncDecl) bool { return IsTestFunc(fn, "Fuzz", "F") }

// IsGoFuzz reports whether fn is a func FuzzXxx([]byte) int, as go-fuzz runs.
func IsGoFuzz(fn *ast.FuncDecl) bool {
	isOnly := func(fields *ast.FieldList, typ string) bool {
		return fields.NumFields() == 1 && types.ExprString(fields.List[0].Type) == typ
	}
	return HasTestName(fn, "Fuzz") && isOnly(fn.Type.Params, "[]byte") && isOnly(fn.Type.Results, "int")
}

// IsBlank reports whether e is the identifier _.
func IsBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// IsBasic reports whether t, which may be nil, is at bottom a basic type of one of the given kinds.
func IsBasic(t types.Type, kinds types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

// CountStatements counts the statements inside a node, as the toolchain's coverage does.
func CountStatements(node ast.Node) (count int) {
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.BlockStmt:
			count += len(n.List)
		case *ast.CaseClause:
			count += len(n.Body) - 1 // The clause itself is none.
		case *ast.CommClause:
			count += len(n.Body) - 1
		case *ast.IfStmt:
			if _, chained := n.Else.(*ast.IfStmt); chained {
				count++
			}
		}
	}
	return count
}

// deniedPanic matches the ways in which a doc comment says that there is no panic.
var deniedPanic = regexp.MustCompile(`(\b(never|no|not|without|cannot|instead of|rather than|avoids?|recovers?)|n't)(\s+\w+){0,2}\s+panic\w*`)

// AnnouncesPanic reports whether the text of a doc comment says that its function may panic.
func AnnouncesPanic(doc string) bool {
	return strings.Contains(deniedPanic.ReplaceAllString(strings.ToLower(doc), ""), "panic")
}
