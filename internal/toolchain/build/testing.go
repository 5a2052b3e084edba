package build

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// harmless are the methods of testing.T that change no state, so that the next input can use the same T.
// Any other, such as one that a later Go adds, gets that input a T of its own.
var harmless = []string{"Helper", "Log", "Logf", "Name", "Failed", "Skipped", "Deadline"}

// patchTesting returns the files of package testing that need to call glue/testing.go.txt, with those calls added.
func (b *Builder) patchTesting(dir string) (Overlay, error) {
	paths, err := b.Tool.GoFiles(dir)
	if err != nil {
		return nil, err
	}
	overlay := Overlay{}
	missing := []string{"common.log", "common.Fail", "F.report", "F.Fuzz"}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		f, err := gosrc.Read(b.Tool, path)
		if err != nil {
			return nil, err
		}
		var edits []gosrc.Edit
		for _, fn := range f.Funcs() {
			if pos, code := glueCall(fn); code != "" {
				edits = append(edits, f.Insert(pos, code))
				missing = slices.DeleteFunc(missing, func(m string) bool { return m == gosrc.FuncName(fn) })
			}
		}
		if filepath.Base(path) == markedFile {
			edits = append(edits, markFailures(f)...)
		}
		overlay.edit(f, edits)
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("package testing has no place to patch in %s", strings.Join(missing, ", "))
	}
	return overlay, nil
}

// glueCall returns the code that a function of package testing needs, if any, and where it goes.
func glueCall(fn *ast.FuncDecl) (token.Pos, string) {
	name := gosrc.FuncName(fn)
	switch receiver, method, _ := strings.Cut(name, "."); {
	case name == "fmtDuration": // The edges that format a number would make an input's coverage depend on the clock.
		return fn.Body.Lbrace + 1, ` if gnawServing.Load() { return "0.00s" };`
	case fn.Recv == nil || fn.Body == nil:
	case name == "common.log":
		return fn.Body.Lbrace + 1, " if gnawDropsLog() { return };"
	case name == "F.report":
		return fn.Body.Lbrace + 1, " f.gnawReport();"
	case name == "F.Fuzz" && modeSwitch(fn) != nil:
		return modeSwitch(fn).Pos(), "if f.gnawServe(&fn, run) { return }; "
	case (receiver == "T" || receiver == "common") && fn.Name.IsExported() && !slices.Contains(harmless, method):
		return fn.Body.Lbrace + 1, " gnawDirty.Store(true);"
	}
	return token.NoPos, ""
}

// modeSwitch returns the switch of F.Fuzz on the process's mode, or nil. It comes once the fuzz function is checked and
// can be run.
func modeSwitch(fuzz *ast.FuncDecl) ast.Stmt {
	for _, stmt := range fuzz.Body.List {
		if modes, ok := stmt.(*ast.SwitchStmt); ok && modes.Tag != nil && strings.HasSuffix(types.ExprString(modes.Tag), ".mode") {
			return stmt
		}
	}
	return nil
}
