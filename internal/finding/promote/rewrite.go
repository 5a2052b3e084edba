package promote

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A rewrite turns one function that takes a *testing.F into one that takes a *testing.T.
type rewrite struct {
	*writer
	*function
	file  *ast.File
	kept  []*ast.Ident // the names in the code that stays, apart from those after a dot
	t     string       // the name of the *testing.T
	edits []edit
}

// newRewrite drops what the test does not need, and adapts the names in the rest.
func (w *writer) newRewrite(fn *function) *rewrite {
	r := &rewrite{writer: w, function: fn, file: w.fileOf(fn.decl)}
	r.replace(spanOf(fn.decl.Name), w.names[fn])
	comments := ast.NewCommentMap(w.fset, r.file, r.file.Comments)
	for _, stmt := range fn.dead {
		r.drop(stmt, comments[stmt])
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if n == nil || fn.isDead(n) {
			return false
		}
		switch n := n.(type) {
		case *ast.Ident:
			r.kept = append(r.kept, n)
		case *ast.CallExpr:
			r.callCopy(n)
		case *ast.SelectorExpr:
			if w.methodOfF(n) == "Add" {
				r.replace(spanOf(n), "func(...interface{}) {}")
			}
			r.retype(n.Sel)
			ast.Inspect(n.X, visit)
			return false
		}
		return true
	}
	ast.Inspect(fn.decl, visit)
	r.t = fresh("t", r.hidesT)
	w.imports.declared[r.t] = true
	for _, id := range r.kept {
		r.adapt(id)
	}
	return r
}

func (r *rewrite) replace(s span, text string) { r.edits = append(r.edits, edit{s, text}) }

// drop removes a statement with its comments, and the rest of its line.
func (r *rewrite) drop(stmt ast.Stmt, comments []*ast.CommentGroup) {
	s := spanOf(stmt)
	for _, c := range comments {
		s = span{min(s.pos, c.Pos()), max(s.end, c.End())}
	}
	rest := r.text[r.file][s.end-r.file.FileStart:]
	s.end += token.Pos(len(rest) - len(bytes.TrimPrefix(bytes.TrimLeft(rest, " \t;"), []byte("\n"))))
	r.replace(s, "")
}

// callCopy makes a call of a helper go to its copy.
func (r *rewrite) callCopy(call *ast.CallExpr) {
	helper := r.helpers[call]
	if helper == nil {
		return
	}
	for n := range ast.Preorder(call.Fun) {
		if id, ok := n.(*ast.Ident); ok && r.info.Uses[id] != nil && r.info.Uses[id].Pos() == helper.decl.Name.Pos() {
			r.replace(spanOf(id), r.names[helper])
		}
	}
}

// retype makes a mention of the type testing.F one of testing.T.
func (r *rewrite) retype(id *ast.Ident) {
	if name, ok := r.info.Uses[id].(*types.TypeName); ok && !name.IsAlias() && isF(types.NewPointer(name.Type())) {
		r.replace(spanOf(id), "T")
	}
}

// adapt gives a name in the copied code its meaning in the new file.
func (r *rewrite) adapt(id *ast.Ident) {
	obj := r.info.ObjectOf(id)
	pkg, isPackage := obj.(*types.PkgName)
	switch {
	case obj == nil:
		r.imports.declared[id.Name] = true // The variable of a type switch is no object.
	case isPackage:
		r.replace(spanOf(id), r.imports.carry(id.Name, pkg.Imported().Path()))
	case r.becomesT(obj):
		r.replace(spanOf(id), r.t)
	case obj.Pkg() != nil && obj.Pkg() != r.home && obj.Parent() == obj.Pkg().Scope():
		r.imports.carry(".", obj.Pkg().Path())
		r.retype(id)
	case r.info.Defs[id] != nil && r.onlyFedSeeds(obj):
		r.replace(spanOf(id), "_")
	case r.info.Defs[id] != nil:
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
		obj := r.info.ObjectOf(id)
		if v, ok := obj.(*types.Var); id.Name != name || ok && v.IsField() || r.becomesT(obj) {
			return false
		}
		// An inner function may have a t of its own, as long as it does not need ours.
		return !r.isInnerParameter(obj) || slices.ContainsFunc(r.kept, func(use *ast.Ident) bool {
			return obj.Parent().Contains(use.Pos()) && r.becomesT(r.info.ObjectOf(use))
		})
	})
}

// isInnerParameter reports whether obj is a parameter of a function literal that stays one.
func (r *rewrite) isInnerParameter(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Kind() == types.ParamVar && v.Parent() != nil && spanOf(r.decl.Body).holds(v.Pos()) &&
		!slices.ContainsFunc(r.fuzzCalls, func(stmt *ast.ExprStmt) bool { return fuzzFunction(stmt).End() == v.Parent().End() })
}

// onlyFedSeeds reports whether obj is a local variable that nothing uses any more.
func (r *rewrite) onlyFedSeeds(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Kind() == types.LocalVar && !r.uses(obj)
}

func (r *rewrite) uses(obj types.Object) bool {
	return slices.ContainsFunc(r.kept, func(id *ast.Ident) bool { return r.info.Uses[id] == obj })
}

// gapAtStart matches the blank lines after a function's first line.
var gapAtStart = regexp.MustCompile(`^(.*\{\n)\s*\n`)

// finish puts the input in, and returns the function's text.
func (r *rewrite) finish() string {
	// These go first, because they replace code in which names have been adapted.
	adapted := r.edits
	r.edits = nil
	for _, stmt := range r.fuzzCalls {
		r.pinInput(stmt)
	}
	for _, stmt := range r.checkCalls {
		r.pinCase(stmt)
	}
	text := r.text[r.file][r.decl.Pos()-r.file.FileStart : r.decl.End()-r.file.FileStart]
	return strings.TrimSpace(gapAtStart.ReplaceAllString(apply(text, r.decl.Pos(), append(r.edits, adapted...)), "$1"))
}
