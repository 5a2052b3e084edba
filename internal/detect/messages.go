package detect

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
)

// maxLiteral is longer than any message. What is longer is data.
const maxLiteral = 300

var (
	// errorName matches the names of the functions, types and variables whose strings describe errors.
	errorName = regexp.MustCompile(`(?i)err|fail|fatal`)
	// twoWords matches what reads as a phrase, and not as a keyword or a name.
	twoWords = regexp.MustCompile(`\pL{2}.* .*\pL{2}`)
)

// Messages returns the messages that a target's failures can be made of. Reading them takes a moment, once for each
// package. It fails only where the package does not build, and the index is then empty.
func (d *Diagnoser) Messages(t target.Target) *cause.Index {
	index, _ := d.indexes.LoadOrStore([2]string{t.Package, d.tool.Tags}, sync.OnceValue(func() *cause.Index {
		graph, _ := d.tool.Graph(context.Background(), t.Package)
		var messages []cause.Message
		graph.Walk(t.Package, func(p toolchain.Package) bool {
			if onlyReports(p) {
				return false
			}
			paths, own := p.SourcePaths(), p.InMainModule() && (p.ImportPath == t.Package || !target.IsLibrary(p.ImportPath))
			if p.ImportPath == t.Package {
				paths = append(paths, p.TestPaths()...)
			}
			for _, path := range paths {
				if file, _ := gosrc.Read(d.tool, path); file != nil { // The build reports what is wrong with it.
					messages = append(messages, fileMessages(file.Syntax, own)...)
				}
			}
			return true
		})
		return cause.NewIndex(messages)
	}))
	return index.(func() *cause.Index)()
}

// onlyReports reports whether a package tells of failures rather than causes them, as the runtime, package testing and
// other modules' assertions do.
func onlyReports(p toolchain.Package) bool {
	asserts := slices.Contains(p.Imports, "testing") && !p.InMainModule() && !target.IsLibrary(p.ImportPath)
	return asserts || p.ImportPath == "runtime" || p.ImportPath == "testing"
}

// fileMessages returns the phrases with which a file describes errors. In the user's own code any phrase may be one,
// and so may one word that an error is made of.
func fileMessages(file *ast.File, own bool) (messages []cause.Message) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if m, whole := literalMessage(node); m != nil {
			isPhrase := twoWords.MatchString(m.String())
			if isPhrase && (own || slices.ContainsFunc(stack, describesError)) || (own || whole) && makesError(stack[len(stack)-1]) && len(m[0]) > 2 {
				messages = append(messages, m)
			}
		}
		return true
	})
	return messages
}

// literalMessage returns the message of a string literal, and whether that is all of its text.
func literalMessage(node ast.Node) (m cause.Message, whole bool) {
	lit, ok := node.(*ast.BasicLit)
	if !ok || lit.Kind != token.STRING || len(lit.Value) > maxLiteral {
		return nil, false
	}
	value, _ := strconv.Unquote(lit.Value) // It has been parsed.
	m = cause.Parse(value)
	return m, m.String() == value
}

func describesError(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		return errorName.MatchString(types.ExprString(node.Fun))
	case *ast.CompositeLit:
		return node.Type != nil && errorName.MatchString(types.ExprString(node.Type))
	case *ast.FuncDecl:
		return errorName.MatchString(node.Name.Name)
	case *ast.ValueSpec:
		return errorName.MatchString(node.Names[0].Name)
	}
	return false
}

func makesError(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && slices.Contains([]string{"errors.New", "fmt.Errorf"}, types.ExprString(call.Fun))
}
