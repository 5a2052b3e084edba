package build

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// traceless are the methods of testing.T after which the next input can use the same T.
// Any other, such as one that a later Go adds, gets that input a T of its own.
var traceless = []string{"Helper", "Log", "Logf", "Name", "Failed", "Skipped", "Deadline"}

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
		s, err := b.parseSource(path)
		if err != nil {
			return nil, err
		}
		for _, decl := range s.file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && fn.Body != nil {
				name := strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + fn.Name.Name
				if patchMethod(s, name, fn) {
					missing = slices.DeleteFunc(missing, func(m string) bool { return m == name })
				}
			}
		}
		if filepath.Base(path) == markedFile {
			markFailures(s)
		}
		s.addTo(overlay)
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("package testing has no place to patch in %s", strings.Join(missing, ", "))
	}
	return overlay, nil
}

func patchMethod(s *source, name string, fn *ast.FuncDecl) bool {
	receiver, method, _ := strings.Cut(name, ".")
	start := fn.Body.Lbrace + 1
	switch {
	case name == "common.log":
		s.insert(start, " if gnawDropsLog() { return };")
	case name == "F.report":
		s.insert(start, " f.gnawReport();")
	case name == "F.Fuzz":
		// The switch on the process's mode comes once the fuzz function is checked and can be run.
		i := slices.IndexFunc(fn.Body.List, func(stmt ast.Stmt) bool {
			modes, ok := stmt.(*ast.SwitchStmt)
			return ok && modes.Tag != nil && strings.HasSuffix(types.ExprString(modes.Tag), ".mode")
		})
		if i < 0 {
			return false
		}
		s.insert(fn.Body.List[i].Pos(), "if f.gnawServe(&fn, run) { return }; ")
	case (receiver == "T" || receiver == "common") && fn.Name.IsExported() && !slices.Contains(traceless, method):
		s.insert(start, " gnawDirty.Store(true);")
	default:
		return false
	}
	return true
}

// A source is a Go file to which text is added. Adding no line keeps every line number true.
type source struct {
	path       string
	code       []byte
	file       *ast.File
	insertions []insertion
}

type insertion struct {
	offset int
	text   string
}

func (b *Builder) parseSource(path string) (*source, error) {
	code, err := b.Tool.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, code, parser.SkipObjectResolution)
	return &source{path: path, code: code, file: file}, err
}

func (s *source) insert(pos token.Pos, text string) {
	s.insertions = append(s.insertions, insertion{int(pos - s.file.FileStart), text})
}

// addTo puts the file into the overlay if it has changed.
func (s *source) addTo(overlay Overlay) {
	slices.SortStableFunc(s.insertions, func(a, b insertion) int { return cmp.Compare(b.offset, a.offset) })
	for _, in := range s.insertions {
		s.code = slices.Insert(s.code, in.offset, []byte(in.text)...)
		overlay[s.path] = s.code
	}
}
