package mutant

import (
	"go/ast"
	"go/types"
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// patterns returns the string literals that reach package regexp as patterns, directly or through named constants.
func (p *Package) patterns(constants *constantIndex) map[*ast.BasicLit]bool {
	values := map[types.Object]ast.Expr{}
	for value, declared := range constants.declares {
		values[declared[0]] = value
	}
	found := map[*ast.BasicLit]bool{}
	var collect func(e ast.Expr)
	collect = func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case *ast.BasicLit:
			found[e] = true
		case *ast.BinaryExpr:
			collect(e.X)
			collect(e.Y)
		case *ast.Ident:
			collect(values[p.Info.Uses[e]])
		}
	}
	for _, file := range p.Files {
		for n := range ast.Preorder(file.Syntax) {
			if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 0 && takesPattern(typeutil.StaticCallee(p.Info, call)) {
				collect(call.Args[0])
			}
		}
	}
	return found
}

func takesPattern(fn *types.Func) bool {
	return fn != nil && strings.HasPrefix(fn.FullName(), "regexp.") && fn.Name() != "QuoteMeta"
}

// patternToken matches a quoted run, an escape, or a bracketed class with any POSIX classes in it.
var patternToken = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]`)

// negatedClasses returns the patterns that differ from pattern in one class being its complement.
func negatedClasses(pattern string) (patterns []string) {
	for _, at := range patternToken.FindAllStringIndex(pattern, -1) {
		class := pattern[at[0]:at[1]]
		switch {
		case strings.HasPrefix(class, "[^"):
			class = "[" + class[2:]
		case class[0] == '[':
			class = "[^" + class[1:]
		case strings.ContainsAny(class[1:2], "dswpDSWP"):
			class = `\` + string(class[1]^('a'-'A'))
		default:
			continue
		}
		negated := pattern[:at[0]] + class + pattern[at[1]:]
		// A piece of a longer pattern may not parse even before the change.
		if parses(negated) || !parses(pattern) {
			patterns = append(patterns, negated)
		}
	}
	return patterns
}

func parses(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil
}
