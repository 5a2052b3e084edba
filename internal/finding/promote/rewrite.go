package promote

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A rewrite turns one function that takes a *testing.F into one that takes a *testing.T.
type rewrite struct {
	*writer
	*function
	file     *gosrc.File
	comments ast.CommentMap
	kept     []*ast.Ident // the names in the code that stays, apart from those after a dot
	t        string       // the name of the *testing.T
	edits    []gosrc.Edit
}

// newRewrite drops what the test does not need, and adapts the names in the rest.
func (w *writer) newRewrite(fn *function) *rewrite {
	r := &rewrite{writer: w, function: fn, file: w.FileOf(fn.decl)}
	r.replace(fn.decl.Name, w.names[fn])
	r.comments = ast.NewCommentMap(w.Fset, r.file.Syntax, r.file.Syntax.Comments)
	for _, stmt := range fn.dead {
		r.drop(stmt)
	}
	var assignments []*ast.AssignStmt
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if n == nil || fn.isDead(n) {
			return false
		}
		switch n := n.(type) {
		case *ast.Ident:
			r.kept = append(r.kept, n)
		case *ast.AssignStmt:
			assignments = append(assignments, n)
		case *ast.CallExpr:
			r.callCopy(n)
		case *ast.SelectorExpr:
			if w.methodOfF(n) == "Add" {
				r.replace(n, "func(...interface{}) {}")
			}
			r.retype(n.Sel)
			ast.Inspect(n.X, visit)
			return false
		}
		return true
	}
	ast.Inspect(fn.decl, visit)
	r.t = unusedName("t", r.hidesT)
	w.imports.declared[r.t] = true
	for _, id := range r.kept {
		r.adapt(id)
	}
	for _, a := range assignments {
		if a.Tok == token.DEFINE && !slices.ContainsFunc(a.Lhs, r.staysDeclared) {
			r.replace(gosrc.Span(a.TokPos, a.TokPos+1), "")
		}
	}
	return r
}

// staysDeclared reports whether a name on the left of a := still declares a variable. That of a type switch is no object.
func (r *rewrite) staysDeclared(name ast.Expr) bool {
	obj, declares := r.Info.Defs[name.(*ast.Ident)]
	return declares && (obj == nil || !r.isNowUnused(obj))
}

func (r *rewrite) replace(n ast.Node, text string) {
	r.edits = append(r.edits, r.file.Replace(n, text))
}

func (r *rewrite) withComments(stmt ast.Stmt) ast.Node {
	pos, end := stmt.Pos(), stmt.End()
	for _, c := range r.comments[stmt] {
		pos, end = min(pos, c.Pos()), max(end, c.End())
	}
	return gosrc.Span(pos, end)
}

// drop removes a statement with its comments, and the rest of its line.
func (r *rewrite) drop(stmt ast.Stmt) {
	pos, end := r.withComments(stmt).Pos(), r.withComments(stmt).End()
	rest := r.file.Source[r.file.Offset(end):]
	end += token.Pos(len(rest) - len(strings.TrimPrefix(strings.TrimLeft(rest, " \t;"), "\n")))
	r.replace(gosrc.Span(pos, end), "")
}

// callCopy makes a call of a helper go to its copy.
func (r *rewrite) callCopy(call *ast.CallExpr) {
	helper := r.helpers[call]
	if helper == nil {
		return
	}
	for n := range ast.Preorder(call.Fun) {
		if id, ok := n.(*ast.Ident); ok && r.Info.Uses[id] != nil && r.Info.Uses[id].Pos() == helper.decl.Name.Pos() {
			r.replace(id, r.names[helper])
		}
	}
}

// retype makes a mention of the type testing.F one of testing.T.
func (r *rewrite) retype(id *ast.Ident) {
	if name, ok := r.Info.Uses[id].(*types.TypeName); ok && !name.IsAlias() && isF(types.NewPointer(name.Type())) {
		r.replace(id, "T")
	}
}

// adapt gives a name in the copied code its meaning in the new file.
func (r *rewrite) adapt(id *ast.Ident) {
	obj := r.Info.ObjectOf(id)
	pkg, isPackage := obj.(*types.PkgName)
	switch {
	case obj == nil:
		r.imports.declared[id.Name] = true // The variable of a type switch is no object.
	case isPackage:
		r.replace(id, r.imports.keepName(id.Name, pkg.Imported().Path()))
	case r.becomesT(obj):
		r.replace(id, r.t)
	case obj.Pkg() != nil && obj.Pkg() != r.home && obj.Parent() == obj.Pkg().Scope():
		r.imports.keepName(".", obj.Pkg().Path())
		r.retype(id)
	case r.Info.Defs[id] != nil && r.isNowUnused(obj):
		r.replace(id, "_")
	case r.Info.Defs[id] != nil:
		r.imports.declared[id.Name] = true
	}
}

// becomesT reports whether obj is the *testing.F, or the fuzz function's *testing.T. In a test they are one.
func (r *rewrite) becomesT(obj types.Object) bool {
	if v, ok := obj.(*types.Var); !ok || v.IsField() {
		return false
	}
	return isF(obj.Type()) || slices.ContainsFunc(r.fuzzCalls, func(stmt *ast.ExprStmt) bool {
		lit, ok := fuzzFunction(stmt).(*ast.FuncLit)
		return ok && r.signature(lit).Params().At(0) == obj
	})
}

// hidesT reports whether the *testing.T cannot have a name, because the code uses that for something else.
func (r *rewrite) hidesT(name string) bool {
	return slices.ContainsFunc(r.kept, func(id *ast.Ident) bool {
		obj := r.Info.ObjectOf(id)
		if v, ok := obj.(*types.Var); id.Name != name || ok && v.IsField() || r.becomesT(obj) {
			return false
		}
		// An inner function may have a t of its own, as long as it does not need ours.
		return !r.isInnerParameter(obj) || slices.ContainsFunc(r.kept, func(use *ast.Ident) bool {
			return obj.Parent().Contains(use.Pos()) && r.becomesT(r.Info.ObjectOf(use))
		})
	})
}

// isInnerParameter reports whether obj is a parameter of a function literal that stays one.
func (r *rewrite) isInnerParameter(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Kind() == types.ParamVar && v.Parent() != nil && gosrc.Contains(r.decl.Body, v.Pos()) &&
		!slices.ContainsFunc(r.fuzzCalls, func(stmt *ast.ExprStmt) bool { return fuzzFunction(stmt).End() == v.Parent().End() })
}

// isNowUnused reports whether obj is a local variable that nothing uses any more.
func (r *rewrite) isNowUnused(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Kind() == types.LocalVar && !r.uses(obj)
}

func (r *rewrite) uses(obj types.Object) bool {
	return slices.ContainsFunc(r.kept, func(id *ast.Ident) bool { return r.Info.Uses[id] == obj })
}

// gapAtStart matches the blank lines after a function's first line.
var gapAtStart = regexp.MustCompile(`^(.*\{\n)\s*\n`)

// finish puts the input in, and returns the function's text.
func (r *rewrite) finish() string {
	// These go first, because they replace code in which names have been adapted.
	adapted := r.edits
	r.edits = nil
	for _, stmt := range r.fuzzCalls {
		r.insertInput(stmt)
	}
	for _, stmt := range r.checkCalls {
		r.insertCase(stmt)
	}
	return strings.TrimSpace(gapAtStart.ReplaceAllString(r.file.Edited(r.decl, append(r.edits, adapted...)...), "$1"))
}
