package promote

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// narrowed returns the promotion's draft as a target in a file of its own, cut down to the finding's input.
func (p *promotion) narrowed(allCalls bool) target.Target {
	t, f := p.target, p.finding
	var failing string
	if i := slices.IndexFunc(f.Frames, detect.Frame.InTest); i >= 0 && !allCalls && !t.Compares() && !isCheck(f.Frames[i]) {
		failing = f.Frames[i].Source
	}
	name := t.Draft.FileName
	files := map[string][]byte{name: narrow(t.Draft.Files[name], t.Name, choices(t.Draft.Params, f.Input), failing)}
	t.File, t.Draft = filepath.Join(t.Dir, name), &target.Draft{
		FileName: name, Func: t.Draft.Func, DraftPackage: &target.DraftPackage{Files: files, Imports: t.Draft.Imports},
	}
	return t
}

// narrow returns a draft's file with one target cut down to what an input needs: the input's choices are made, and of
// the calls on a result only the one on the failing line is left. That is given by its text, and may be "".
func narrow(source []byte, name string, choices map[string]string, failing string) []byte {
	for _, pass := range []func(*gosrc.File, *ast.FuncLit) []gosrc.Edit{
		func(f *gosrc.File, fuzz *ast.FuncLit) []gosrc.Edit {
			return dropUnneeded(f, fuzz.Body, lineOf(f, fuzz, failing), false)
		},
		func(f *gosrc.File, fuzz *ast.FuncLit) []gosrc.Edit { return folder{f, choices}.edits(fuzz.Body) },
	} {
		f, _ := gosrc.Parse("", source) // gnaw wrote it.
		for _, fn := range f.Funcs() {
			if fn.Name.Name == name {
				source = []byte(gosrc.Apply(f.Source, pass(f, fuzzFunction(fn.Body.List[0].(*ast.ExprStmt)).(*ast.FuncLit))...))
			}
		}
	}
	return source
}

// lineOf returns the first line of a function that has the given text, or 0.
func lineOf(f *gosrc.File, fn ast.Node, text string) int {
	lines := strings.Split(f.Text(fn), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == text }); i >= 0 && text != "" {
		return f.Line(fn.Pos()) + i
	}
	return 0
}

// dropUnneeded removes the statements of a block that the one on the given line does not depend on.
func dropUnneeded(f *gosrc.File, block *ast.BlockStmt, line int, inLoop bool) (edits []gosrc.Edit) {
	at := slices.IndexFunc(block.List, func(s ast.Stmt) bool { return f.Line(s.Pos()) <= line && line <= f.Line(s.End()) })
	if at < 0 {
		return nil
	}
	failing := block.List[at]
	needed := []ast.Stmt{failing}
	for i, s := range slices.Backward(block.List) {
		switch {
		case i == at:
		case i == at+1 && inLoop && leaves(s) || i < at && !isAccessor(s, needed):
			needed = append(needed, s)
		default:
			edits = append(edits, remove(f, s))
		}
	}
	switch s := failing.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE && !inLoop {
			edits = append(edits, f.Replace(s, discarded(f, s)))
		}
	case *ast.IfStmt:
		if init, ok := s.Init.(*ast.AssignStmt); ok && f.Line(s.Pos()) == line && (!inLoop || !leaves(s)) {
			return append(edits, f.Replace(s, discarded(f, init)))
		}
		edits = append(edits, dropUnneeded(f, s.Body, line, false)...)
	case *ast.RangeStmt:
		if f.Line(s.Pos()) == line {
			return append(edits, f.Replace(s, "_ = "+f.Text(s.X)))
		}
		edits = append(edits, dropUnneeded(f, s.Body, line, false)...)
	case *ast.ForStmt:
		edits = append(edits, dropUnneeded(f, s.Body, line, true)...)
	}
	return edits
}

// isAccessor reports whether a statement only looks at a result, as far as the needed ones can tell.
func isAccessor(s ast.Stmt, needed []ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.RangeStmt, *ast.ForStmt:
		return true
	case *ast.IfStmt:
		addsOption := strings.HasSuffix(types.ExprString(s.Cond), "!= 0")
		return !leaves(s) && !addsOption
	case *ast.AssignStmt:
		return !slices.ContainsFunc(s.Lhs, func(x ast.Expr) bool {
			id, ok := x.(*ast.Ident)
			return !ok || id.Name != "_" && slices.ContainsFunc(needed, func(other ast.Stmt) bool { return mentions(other, id.Name) })
		})
	}
	return false
}

// leaves reports whether a statement is the check after a call, which ends the input or the loop.
func leaves(s ast.Stmt) bool {
	check, ok := s.(*ast.IfStmt)
	if !ok || len(check.Body.List) != 1 {
		return false
	}
	switch check.Body.List[0].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt, *ast.ExprStmt: // The last is t.Skip.
		return true
	}
	return false
}

func mentions(n ast.Node, name string) bool {
	return has(n, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == name
	})
}

// discarded returns an assignment's call with its results dropped.
func discarded(f *gosrc.File, s *ast.AssignStmt) string {
	return strings.Repeat("_, ", len(s.Lhs)-1) + "_ = " + f.Text(s.Rhs[0])
}

// remove returns the edit that takes out a node with the rest of its line.
func remove(f *gosrc.File, n ast.Node) gosrc.Edit {
	e := f.Replace(n, "")
	e.End += strings.IndexByte(f.Source[e.End:], '\n') + 1
	return e
}
