package detect

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
)

// A site is a frame with what the source says about its line.
type site struct {
	Frame
	duplicates    int  // how many lines before it in its function have the same text
	inLoop        bool // inside a for statement that is not a range
	inCountedLoop bool // inside a loop of a test file that may turn more often for a longer input
	splicesInput  bool // its fuzz function joins a parameter to other text
	isHelper      bool // it fails whenever its function is called, or panics with a parameter
	logs          bool // it calls Log or Skip
	fails         bool // it calls Error, Fatal, panic or the like

	api api // of its function

	// These describe the arguments of the calls that the line is part of.
	messages    []cause.Message // their literals
	varies      bool            // not all are literals
	passesError bool            // one is named like an error
}

// place identifies the line by its text, which adding lines elsewhere does not change.
func (s site) place() string { return fmt.Sprintf("%s|%s|%d", s.Func, code(s.Source), s.duplicates) }

// code returns a line without its comment and its spacing.
func code(line string) string {
	line, _, _ = strings.Cut(line, " //")
	return strings.Join(strings.Fields(line), "")
}

// sources parses each file once.
type sources struct {
	tool *toolchain.Tool

	mu    sync.Mutex
	files map[string]*sourceFile // nil for a file that cannot be read
	sites map[Frame]site
}

func newSources(tool *toolchain.Tool) *sources {
	return &sources{tool: tool, files: map[string]*sourceFile{}, sites: map[Frame]site{}}
}

type sourceFile struct {
	*gosrc.File
	lines []string
}

// addDrafts makes the files of a target's draft readable, if it has one.
func (s *sources) addDrafts(t target.Target) {
	if t.Draft == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, source := range t.Draft.Files {
		if path := filepath.Join(t.Dir, name); s.files[path] == nil || s.files[path].Source != string(source) {
			f, _ := gosrc.Parse(path, source) // It has been type-checked.
			s.files[path] = &sourceFile{f, strings.Split(f.Source, "\n")}
			maps.DeleteFunc(s.sites, func(at Frame, _ site) bool { return at.File == path })
		}
	}
}

// site describes a line. It returns false, with only the position set, when the source cannot be read.
func (s *sources) site(path string, line int) (site, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, tried := s.files[path]; !tried {
		s.files[path] = s.read(path)
	}
	position, f := Frame{File: path, Line: line}, s.files[path]
	if f == nil || line < 1 || line > len(f.lines) {
		return site{Frame: position}, false
	}
	if _, known := s.sites[position]; !known {
		s.sites[position] = f.describe(position)
	}
	return s.sites[position], true
}

// exists reports whether the build can have read a file at path. A path in a target's output can name anything.
func (s *sources) exists(path string) bool {
	info, err := os.Stat(cmp.Or(s.tool.Overlay[filepath.Clean(path)], path))
	return err == nil && info.Mode().IsRegular()
}

func (s *sources) read(path string) *sourceFile {
	if !s.exists(path) {
		return nil
	}
	f, err := gosrc.Read(s.tool, path)
	if err != nil {
		return nil
	}
	return &sourceFile{f, strings.Split(f.Source, "\n")}
}

func (f *sourceFile) covers(n ast.Node, line int) bool {
	return n != nil && f.Line(n.Pos()) <= line && line <= f.Line(n.End())
}

var (
	loggingCall  = regexp.MustCompile(`\.(Log|Logf|Skip|Skipf)$`)
	checkingCall = regexp.MustCompile(`^(t|tb|.*\.[tT])\.Errorf?$`)
	errorValue   = regexp.MustCompile(`^(err[A-Z0-9]?\w*|[\w.]*(Err|\.err))(\.Error\(\))?$`)
	failingCall  = regexp.MustCompile(`^panic$|\.(Panic|Fatal)(f|ln)?$|^os\.Exit$`)
)

func (f *sourceFile) describe(position Frame) site {
	s := site{Frame: position}
	s.Source = strings.TrimSpace(f.lines[s.Line-1])
	s.Func = strings.TrimSuffix(f.Syntax.Name.Name, "_test")
	i := slices.IndexFunc(f.Syntax.Decls, func(d ast.Decl) bool { return f.covers(d, s.Line) })
	if i < 0 {
		return s
	}
	decl := f.Syntax.Decls[i]
	s.Func += "." + declName(decl)
	if fn, ok := decl.(*ast.FuncDecl); ok {
		s.api = apiOf(fn, f.File)
	}
	for _, earlier := range f.lines[f.Line(decl.Pos())-1 : s.Line-1] {
		if code(earlier) == code(s.Source) {
			s.duplicates++
		}
	}
	function := ast.Node(decl)
	ast.Inspect(decl, func(n ast.Node) bool {
		if !f.covers(n, s.Line) {
			return false
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			if n.Type.Params.NumFields() > 1 && gosrc.IsTestingPointer(n.Type.Params.List[0].Type, "T") {
				function = n // The variables of the set-up around a fuzz function are the same for every input.
				s.splicesInput = splicesParameter(n)
			}
		case *ast.ForStmt, *ast.RangeStmt:
			_, isFor := n.(*ast.ForStmt)
			s.inLoop = s.inLoop || isFor
			s.inCountedLoop = s.inCountedLoop || f.IsTest() && isCounted(n, function)
		case *ast.CallExpr:
			callee := types.ExprString(n.Fun)
			s.logs = s.logs || loggingCall.MatchString(callee)
			s.fails = s.fails || checkingCall.MatchString(callee) && len(n.Args) > 0 || failingCall.MatchString(callee)
			s.readArguments(n)
			if fn, ok := decl.(*ast.FuncDecl); ok && failingCall.MatchString(callee) {
				s.isHelper = failsForCaller(fn, n)
			}
		}
		return true
	})
	s.logs = s.logs && !s.fails
	return s
}

func (s *site) readArguments(call *ast.CallExpr) {
	if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { _, ok := arg.(*ast.FuncLit); return ok }) {
		return // The line is only somewhere inside it, as it is in f.Fuzz.
	}
	s.varies = s.varies || len(call.Args) == 0
	for _, arg := range call.Args {
		_, isLiteral := arg.(*ast.BasicLit)
		s.varies = s.varies || !isLiteral
		s.passesError = s.passesError || errorValue.MatchString(types.ExprString(arg))
		for n := range ast.Preorder(arg) {
			if m, _ := literalMessage(n); m != nil {
				s.messages = append(s.messages, m)
			}
		}
	}
}

// failsForCaller reports whether a call that fails is unconditional in fn, or only passes on a parameter, as in must.
func failsForCaller(fn *ast.FuncDecl, call *ast.CallExpr) bool {
	for _, param := range fn.Type.Params.List {
		for _, name := range param.Names {
			if len(call.Args) == 1 && types.ExprString(call.Args[0]) == name.Name {
				return true
			}
		}
	}
	only, ok := fn.Body.List[0].(*ast.ExprStmt)
	return ok && only.X == call && fn.Type.Params.NumFields() > 0
}

func declName(decl ast.Decl) string {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return gosrc.FuncName(decl)
	case *ast.GenDecl:
		if len(decl.Specs) == 1 {
			if spec, ok := decl.Specs[0].(*ast.ValueSpec); ok {
				return spec.Names[0].Name
			}
		}
	}
	return "var"
}
