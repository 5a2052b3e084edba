package httpfuzz

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/http"
	"os"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// callers returns the stack of the goroutine that calls it.
func callers() []uintptr {
	var stack [64]uintptr
	return slices.Clone(stack[:runtime.Callers(2, stack[:])])
}

func framesOf(stack []uintptr) (all []runtime.Frame) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		all = append(all, frame)
	}
	return all
}

// goroutineName returns the words that start the current goroutine's traceback, such as "goroutine 7 ".
func goroutineName() string {
	var start [40]byte
	name, _, _ := strings.Cut(string(start[:runtime.Stack(start[:], false)]), "[")
	return name
}

var tracebackFrame = regexp.MustCompile(`(?m)^(\S+)\([^(]*\)\n\t(.*):(\d+)`)

// handlersOf returns the frames of the handlers that another goroutine is within.
// Unlike the frames of what they call, these stay the same while it runs.
func handlersOf(goroutine string) (handlers []runtime.Frame) {
	dump := make([]byte, 16<<20) // thousands of goroutines
	_, traceback, _ := strings.Cut(string(dump[:runtime.Stack(dump, true)]), "\n\n"+goroutine)
	traceback, _, _ = strings.Cut(traceback, "\n\n")
	frames := tracebackFrame.FindAllStringSubmatch(traceback, -1)
	for i, m := range frames {
		if isServeHTTP(m[1]) || i+1 < len(frames) && frames[i+1][1] == "net/http.HandlerFunc.ServeHTTP" {
			line, _ := strconv.Atoi(m[3])
			handlers = append(handlers, runtime.Frame{Function: m[1], File: m[2], Line: line})
		}
	}
	return handlers
}

func isServeHTTP(function string) bool { return strings.HasSuffix(function, ".ServeHTTP") }

var (
	notTheUsers = regexp.MustCompile(`^(runtime|net/http|github\.com/gnaw-fuzz/gnaw/fuzz/httpfuzz)\.`)
	closureName = regexp.MustCompile(`\.func\d+(\.\d+)*(-range\d+)*$`)
	// httpDir tells the closures of net/http that were inlined, and so took the names of their callers.
	httpDir = path.Dir(framesOf([]uintptr{reflect.ValueOf(http.Error).Pointer() + 1})[0].File)
)

// describeStack returns " in f < g" for the user's functions among the frames, in words that do not depend on
// the machine, the build or the depth of a recursion. With calls, it also says which call each function was making,
// out to the innermost handler. The middleware beyond that may reach one handler in several ways.
func describeStack(frames []runtime.Frame, calls bool) string {
	var names, words []string
	for _, frame := range frames {
		name, call := "", ""
		if !notTheUsers.MatchString(frame.Function) && path.Dir(frame.File) != httpDir {
			name, call = locate(frame)
		}
		if name != "" && !slices.Contains(names, name) {
			names, words = append(names, name), append(words, name)
			if calls && call != "" {
				words[len(words)-1] += " at " + call
			}
		}
		calls = calls && !isServeHTTP(frame.Function)
	}
	if words == nil {
		return ""
	}
	return " in " + strings.Join(words, " < ")
}

// locate returns the name of a frame's function, and the text of its call if the source is at hand.
// A function literal is numbered from the source, since inlining changes the name that the compiler gives it.
func locate(frame runtime.Frame) (name, call string) {
	name = path.Base(frame.Function)
	file := parse(frame.File)
	if file == nil {
		return name, ""
	}
	holds := func(n ast.Node) bool { return file.line(n.Pos()) <= frame.Line && frame.Line <= file.line(n.End()) }
	i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return holds(d) })
	if i < 0 {
		return name, ""
	}
	var function ast.Node = file.Decls[i]
	if closureName.MatchString(name) {
		count := 0
		for n := range ast.Preorder(file.Decls[i]) {
			if _, ok := n.(*ast.FuncLit); ok {
				if count++; holds(n) {
					function, name = n, fmt.Sprintf("%s.%s.func%d", file.Name, declaredName(file.Decls[i]), count)
				}
			}
		}
	}
	return name, file.callAt(function, frame.Line)
}

// declaredName returns the first name that a declaration gives.
func declaredName(d ast.Decl) string {
	if function, ok := d.(*ast.FuncDecl); ok {
		return function.Name.Name
	}
	for n := range ast.Preorder(d) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

type sourceFile struct {
	*ast.File
	positions *token.File
	text      []byte
}

// sourceFiles holds a *sourceFile for each path, since shrinking meets the same failure many times.
var sourceFiles sync.Map

// parse returns nil for a file that is not on this machine.
func parse(path string) *sourceFile {
	if file, ok := sourceFiles.Load(path); ok {
		return file.(*sourceFile)
	}
	set := token.NewFileSet()
	text, readErr := os.ReadFile(path)
	tree, err := parser.ParseFile(set, path, string(text), parser.SkipObjectResolution)
	if cmp.Or(readErr, err) != nil {
		return nil
	}
	file := &sourceFile{tree, set.File(tree.Pos()), text}
	sourceFiles.Store(path, file)
	return file
}

func (f *sourceFile) line(pos token.Pos) int { return f.positions.Line(pos) }

// callAt returns the text of a function's call on a line, with a number if the function has made the same call above.
func (f *sourceFile) callAt(function ast.Node, line int) string {
	seen := map[string]int{}
	for n := range ast.Preorder(function) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		text := strings.Join(strings.Fields(string(f.text[f.positions.Offset(call.Pos()):f.positions.Offset(call.End())])), " ")
		switch seen[text]++; {
		case f.line(call.Lparen) != line:
		case seen[text] > 1:
			return fmt.Sprintf("%s #%d", text, seen[text])
		default:
			return text
		}
	}
	return ""
}
