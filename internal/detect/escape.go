package detect

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect/escape"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var escapes = &Detector{
	Kind:        "escape",
	Description: "An input leaves its place in a path, a shell's command or an SQL statement",
	Sign:        wire.Escape,
	assess:      assessEscape,
	Test:        Test{NeedsGnaw: "go test would let its call take effect", Harmful: true},
}

func assessEscape(e *evidence, m Measurement) *diagnosis {
	for _, call := range m.Calls {
		language, text := escape.Arrived(call)
		sites := e.firstUserSites(testrun.ParseGoroutines(call.Stack))
		if language == nil || len(sites) == 0 || sites[0].InTest() || testSplices(sites) {
			continue
		}
		d := &diagnosis{
			message: fmt.Sprintf("the input became the %s %q, which gnaw stopped (%s)", language.Name, text, call.Op),
			summary: "input leaves its place in a " + language.Name, class: language.Name, cwe: language.CWE,
		}
		d.blame(sites)
		return d
	}
	return nil
}

// testSplices reports whether the test itself has put the input behind something, so that the code was given all of it.
func testSplices(sites []site) bool {
	return slices.ContainsFunc(sites, func(s site) bool { return s.InTest() && s.splicesInput })
}

var splicingCall = regexp.MustCompile(`\.(Join|Sprintf?)$`)

// splicesParameter reports whether a function puts one of its parameters behind other text.
func splicesParameter(fn *ast.FuncLit) bool {
	params := declared(fn.Type)
	for n := range ast.Preorder(fn.Body) {
		var behind []ast.Expr
		if sum, ok := n.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
			behind = []ast.Expr{sum.Y}
		} else if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 1 && splicingCall.MatchString(types.ExprString(call.Fun)) {
			behind = call.Args[1:]
		}
		for _, x := range behind {
			if slices.Contains(params, strings.TrimSuffix(strings.TrimPrefix(types.ExprString(x), "string("), ")")) {
				return true
			}
		}
	}
	return false
}
