package detect

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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
		packages, _ := d.tool.List(context.Background(), "-deps", "-test", t.Package)
		var messages []cause.Message
		for _, p := range imported(packages, t.Package) {
			names := slices.Concat(p.GoFiles, p.CgoFiles)
			if p.ImportPath == t.Package {
				names = slices.Concat(names, p.TestGoFiles, p.XTestGoFiles)
			}
			own := p.Module != nil && p.Module.Main && (p.ImportPath == t.Package || !target.IsLibrary(p.ImportPath))
			for _, name := range names {
				messages = append(messages, d.fileMessages(filepath.Join(p.Dir, name), own)...)
			}
		}
		return cause.NewIndex(messages)
	}))
	return index.(func() *cause.Index)()
}

// imported returns a package and all that it and its tests import, except what reports failures rather than causes
// them: the runtime, package testing, and other modules' assertions.
func imported(packages []toolchain.Package, root string) (reached []toolchain.Package) {
	unread := map[string]toolchain.Package{}
	for _, p := range packages {
		asserts := slices.Contains(p.Imports, "testing") && (p.Module == nil || !p.Module.Main) && !target.IsLibrary(p.ImportPath)
		if path, _, _ := strings.Cut(p.ImportPath, " ["); unread[path].Dir == "" && !asserts && path != "runtime" && path != "testing" {
			unread[path] = p
		}
	}
	for queue := slices.Concat([]string{root}, unread[root].TestImports, unread[root].XTestImports); len(queue) > 0; queue = queue[1:] {
		path, _, _ := strings.Cut(queue[0], " [")
		if p, ok := unread[path]; ok {
			delete(unread, path)
			reached, queue = append(reached, p), append(queue, p.Imports...)
		}
	}
	return reached
}

// fileMessages returns the phrases with which a file describes errors. In the user's own code any phrase may be one,
// and so may one word that an error is made of.
func (d *Diagnoser) fileMessages(path string, own bool) (messages []cause.Message) {
	text, _ := d.tool.ReadFile(path)
	file, _ := parser.ParseFile(token.NewFileSet(), path, string(text), parser.SkipObjectResolution) // The build has read it.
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
