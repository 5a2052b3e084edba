package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// Mutants returns the viable mutants on the lines that want accepts, in the order of the source, and an error for each
// //gnaw:ignore comment there that does not hold. Tests and generated files have no mutants.
func (p *Package) Mutants(want func(path string, line int) bool) (mutants []*Mutant, badComments []error) {
	constants := p.indexConstants()
	patterns := p.patterns(constants)
	for _, file := range p.Files {
		if file.IsTest() || ast.IsGenerated(file.Syntax) {
			continue
		}
		f := &finder{
			scope:       scope{p, file},
			want:        func(line int) bool { return want(file.Path, line) },
			constants:   constants,
			patterns:    patterns,
			reads:       p.indexReads(file),
			terminating: map[ast.Stmt]bool{},
		}
		ast.PreorderStack(file.Syntax, nil, f.visit)
		found := sortAndName(f.found)
		badComments = append(badComments, applyIgnores(file, found, f.want)...)
		mutants = append(mutants, found...)
	}
	return mutants, badComments
}

// A finder walks one file.
type finder struct {
	scope
	want        func(line int) bool
	constants   *constantIndex
	patterns    map[*ast.BasicLit]bool
	reads       reads
	terminating map[ast.Stmt]bool // statements that must stay terminating, or a return would be missing

	path  []ast.Node // from the file down to the node being visited
	found []*Mutant
}

func (f *finder) visit(n ast.Node, stack []ast.Node) bool {
	f.path = append(stack, n) //nolint:gocritic // The walk appends the same node to its stack next.
	if e, ok := n.(ast.Expr); ok && f.isConstant(e) {
		if !f.needsConstant(f.path) {
			f.constant(e)
		}
		return false
	}
	switch n := n.(type) {
	case *ast.GenDecl:
		if n.Tok == token.CONST {
			f.namedConstants(n)
			return false
		}
	case *ast.FuncDecl:
		f.function(n.Type, n.Body)
	case *ast.FuncLit:
		f.function(n.Type, n.Body)
	case *ast.BinaryExpr:
		f.binary(n)
	case *ast.UnaryExpr:
		f.unary(n)
	case ast.Stmt:
		f.statement(n)
	}
	return true
}

func (f *finder) parent() ast.Node { return f.path[len(f.path)-2] }

// add records a mutant on the line of at. One that is given no patch, or a patch that could not be written, needs a
// build of its own.
func (f *finder) add(op Operator, at token.Pos, edit gosrc.Edit, patches ...patch) {
	m := &Mutant{Edit: edit, File: f.file, Line: f.file.Line(at), Operator: op, Incidental: f.isIncidental(at)}
	m.Unordered = slices.ContainsFunc(f.path, f.rangesOverMap)
	if !slices.ContainsFunc(patches, func(p patch) bool { return p.file == nil }) {
		m.patches = patches
	}
	if f.want(m.Line) {
		f.found = append(f.found, m)
	}
}

func (f *finder) rangesOverMap(n ast.Node) bool {
	loop, ok := n.(*ast.RangeStmt)
	return ok && isMap(f.typeOf(loop.X))
}

// A scope answers questions about types and names within one file.
type scope struct {
	*Package
	file *gosrc.File
}

func (p *Package) isConstant(e ast.Expr) bool { return p.Info.Types[e].Value != nil }

// typeOf returns the type that e ends up with, or nil where cgo hides it.
func (p *Package) typeOf(e ast.Expr) types.Type {
	t := p.Info.TypeOf(e)
	if t == nil || t == types.Typ[types.Invalid] {
		return nil
	}
	return types.Default(t)
}

// recheck type-checks e alone, where it stands, as its syntax is now.
func (s scope) recheck(e ast.Expr) (types.TypeAndValue, bool) {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	err := types.CheckExpr(s.Fset, s.file.Package, e.Pos(), e, info)
	return info.Types[e], err == nil && info.Types[e].Type != nil
}

// eval type-checks an expression as if it were written at pos.
func (s scope) eval(pos token.Pos, expr string) (types.TypeAndValue, bool) {
	tv, err := types.Eval(s.Fset, s.file.Package, pos, expr)
	return tv, err == nil
}

// lookup returns what name means at pos.
func (s scope) lookup(name string, pos token.Pos) types.Object {
	_, obj := s.file.Package.Scope().Innermost(pos).LookupParent(name, pos)
	return obj
}

// setUntilUndo sets one field of the syntax tree, so that the type checker sees a mutant, until undo is called.
func setUntilUndo[T any](field *T, value T) (undo func()) {
	old := *field
	*field = value
	return func() { *field = old }
}

func isMap(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Map)
	return ok
}
