// Package vet finds tests that cannot fail, or that check less than they seem to.
//
// A false report is worse than a missed one. So wherever a test hands its *testing.T to code that
// cannot be followed, that code is taken to check something.
//
// For some tests, to finish is to pass. One with no assertion is left alone if its name or a comment speaks of a panic,
// crash, hang, race, leak, fuzzing or numbered issue; if its name says that the input is empty, nil, missing,
// malformed, corrupt, truncated or recursive; if it waits for goroutines, calls a Must function or package runtime, or
// depends on a flag or the environment; or if nothing that it calls returns a result.
package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// Analyzer reports tests that cannot fail.
var Analyzer = &analysis.Analyzer{
	Name: "gnaw",
	Doc: `report tests that cannot fail

It finds a test with no assertion, or with only mock expectations or only type checks; a value compared with
itself; an unseeded random input in an example test; a fuzz target that ignores its input or never calls f.Fuzz;
and a property that never draws.`,
	Run:       run,
	FactTypes: []analysis.Fact{new(helper)},
	// A dependency written for a newer Go than gnaw knows must not stop the packages above it.
	RunDespiteErrors: true,
}

// The categories of reports.
const (
	noAssertion = "no-assertion"
	onlyMocks   = "only-mocks"
	onlyTypes   = "only-types"
	selfCompare = "self-comparison"
	unseeded    = "unseeded-random"
	unusedInput = "unused-input"
	neverFuzzes = "never-fuzzes"
	neverDraws  = "never-draws"
)

const fuzzPackage = "github.com/gnaw-fuzz/gnaw/fuzz"

// A pass is the analysis of one package.
type pass struct {
	*analysis.Pass
	functions map[*types.Func]*ast.FuncDecl
	values    map[types.Object]ast.Expr // of the variables that are set once, where they are declared
	declared  map[types.Object]ast.Node // what declares each package-level variable
}

func run(base *analysis.Pass) (any, error) {
	p := &pass{Pass: base, functions: map[*types.Func]*ast.FuncDecl{}, declared: map[types.Object]ast.Node{}}
	for _, file := range p.Files {
		p.index(file)
	}
	p.values = p.singleAssignments()
	p.exportHelpers()
	for _, file := range p.Files {
		if !p.inTestFile(file) || ast.IsGenerated(file) {
			continue
		}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			switch {
			case ok && p.isEntry(fn, "Test", "T"):
				p.checkAssertions(file, fn)
				p.checkRandomness(fn)
			case ok && p.isEntry(fn, "Fuzz", "F"):
				p.checkTarget(fn)
			case ok && p.isEntry(fn, "Benchmark", "B"):
				continue // It measures, and may do anything.
			}
			for n := range ast.Preorder(decl) {
				p.checkSelfComparison(n)
				p.checkInputs(n)
			}
		}
	}
	return nil, nil
}

func (p *pass) index(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if fn, ok := p.TypesInfo.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
				p.functions[fn] = decl
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range spec.Names {
						p.declared[p.TypesInfo.Defs[name]] = spec
					}
				}
			}
		}
	}
}

func (p *pass) report(n ast.Node, category, message string) {
	p.Report(analysis.Diagnostic{Pos: n.Pos(), End: n.End(), Category: category, Message: message})
}

func (p *pass) inTestFile(n interface{ Pos() token.Pos }) bool {
	return strings.HasSuffix(p.Fset.PositionFor(n.Pos(), false).Filename, "_test.go")
}

// isEntry reports whether go test calls fn, as func PrefixXxx(*testing.Handle).
func (p *pass) isEntry(fn *ast.FuncDecl, prefix, handle string) bool {
	return gosrc.HasTestName(fn, prefix) && fn.Body != nil && fn.Type.Params.NumFields() == 1 &&
		typeName(p.TypesInfo.TypeOf(fn.Type.Params.List[0].Type)) == "testing."+handle
}

// typeName returns the qualified name of t or of what it points to, or "".
func typeName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// callee returns the function or method that call names, or nil.
func (p *pass) callee(call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(p.TypesInfo, call).(*types.Func); ok && fn.Pkg() != nil {
		return fn.Origin()
	}
	return nil
}

// calleeName returns a name such as "os.Exit" or "(*testing.F).Fuzz" if n is a call of another package's function.
// A package's tests of its own functions are not judged by what those functions are known to do.
func (p *pass) calleeName(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		if fn := p.callee(call); fn != nil && fn.Pkg().Path() != strings.TrimSuffix(p.Pkg.Path(), "_test") {
			return fn.FullName()
		}
	}
	return ""
}

// function returns the signature and body of the function that e is, if this package has them.
func (p *pass) function(e ast.Expr) (*ast.FuncType, *ast.BlockStmt) {
	switch e := p.resolve(e).(type) {
	case *ast.FuncLit:
		return e.Type, e.Body
	case *ast.Ident:
		if fn, ok := p.TypesInfo.Uses[e].(*types.Func); ok && p.functions[fn] != nil {
			return p.functions[fn].Type, p.functions[fn].Body
		}
	}
	return nil, nil
}

// parameters returns the variable of each parameter, or nil for one without a name.
func (p *pass) parameters(signature *ast.FuncType) (list []types.Object) {
	for _, field := range signature.Params.List {
		if field.Names == nil {
			list = append(list, nil)
		}
		for _, name := range field.Names {
			list = append(list, p.TypesInfo.Defs[name])
		}
	}
	return list
}
