package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

var (
	// telemetry matches the import paths of logging, metrics and tracing libraries.
	telemetry = regexp.MustCompile(
		`(^|/)(log|slog|glog|klog|logr|logrus|zerolog|zap|logger|logging|expvar|prometheus|metrics?|statsd|otel|trace)(/|$)`)
	// logMethod matches the functions that users' own loggers tend to have.
	logMethod = regexp.MustCompile(`^([Ll]og|[Dd]ebug|[Ww]arn(ing)?)(f|ln)?$|^([Ii]nfo|[Tt]race)(f|ln)$`)
	// tuning holds the functions that change only how fast a program runs.
	tuning = []string{
		"time.Sleep", "runtime.Gosched", "runtime.GC", "slices.Grow", "(*strings.Builder).Grow", "(*bytes.Buffer).Grow",
	}
)

// isIncidental reports whether a change at pos, in the node being visited, is one that tests seldom should notice.
func (f *finder) isIncidental(pos token.Pos) bool {
	for _, n := range f.path {
		switch n := n.(type) {
		case ast.Stmt:
			if f.onlyObserves(n) {
				return true
			}
		case *ast.CallExpr:
			if arg := f.incidentalArgument(n); arg != nil && gosrc.Contains(arg, pos) {
				return true
			}
		}
	}
	return false
}

// onlyObserves reports whether s does nothing but log, measure or tune.
func (f *finder) onlyObserves(s ast.Stmt) bool {
	all := func(list []ast.Stmt) bool {
		return len(list) > 0 && !slices.ContainsFunc(list, func(s ast.Stmt) bool { return !f.onlyObserves(s) })
	}
	switch s := s.(type) {
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && f.observes(call)
	case *ast.DeferStmt:
		return f.observes(s.Call)
	case *ast.BlockStmt:
		return all(s.List)
	case *ast.CaseClause:
		return all(s.Body)
	case *ast.RangeStmt:
		return f.onlyObserves(s.Body)
	case *ast.IfStmt:
		return s.Init == nil && f.onlyObserves(s.Body) && (s.Else == nil || f.onlyObserves(s.Else))
	}
	return false
}

func (f *finder) observes(call *ast.CallExpr) bool {
	fn, ok := typeutil.Callee(f.Info, call).(*types.Func)
	switch {
	case !ok || fn.Pkg() == nil:
		return false
	case strings.HasPrefix(fn.Name(), "Fatal") || strings.HasPrefix(fn.Name(), "Panic"):
		return false // These also end the program.
	case strings.HasPrefix(fn.FullName(), "fmt.Fprint"):
		return f.file.Text(call.Args[0]) == "os.Stderr"
	}
	// A module's own path may hold such a word, as a logging library's does: there the calls are the product.
	path := fn.Pkg().Path()
	if f.Module != nil {
		path = strings.TrimPrefix(path, f.Module.Path)
	}
	return fn.Pkg() != f.file.Package && telemetry.MatchString(path) ||
		logMethod.MatchString(fn.Name()) || slices.Contains(tuning, fn.FullName())
}

// incidentalArgument returns the argument of call that is only wording or a capacity, if there is one.
func (f *finder) incidentalArgument(call *ast.CallExpr) ast.Expr {
	switch fn := typeutil.Callee(f.Info, call).(type) {
	case *types.Builtin:
		if fn.Name() == "panic" {
			return call.Args[0]
		}
		if fn.Name() == "make" && (len(call.Args) == 3 || isMap(f.typeOf(call))) {
			return call.Args[len(call.Args)-1]
		}
	case *types.Func:
		switch name := fn.FullName(); name {
		case "errors.New", "fmt.Errorf", "log.Fatal", "log.Fatalf", "log.Panicf":
			if len(call.Args) > 0 {
				return call.Args[0]
			}
		}
	}
	return nil
}
