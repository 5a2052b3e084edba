package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A constantIndex says where each named constant is used, in the package and in its tests.
//
// A changed constant is a changed value at each of its uses, so most need no build of their own: one number switches
// every use at once.
type constantIndex struct {
	declares map[ast.Expr][]types.Object     // from a value in a const declaration; several repeat it after iota
	derived  map[types.Object][]types.Object // the constants defined in terms of each
	uses     map[types.Object][]*use
}

// A use is a whole constant expression outside any const declaration.
type use struct {
	file          *gosrc.File
	expr          ast.Expr
	decl          ast.Decl
	needsConstant bool
}

func (p *Package) indexConstants() *constantIndex {
	index := &constantIndex{
		declares: map[ast.Expr][]types.Object{},
		derived:  map[types.Object][]types.Object{},
		uses:     map[types.Object][]*use{},
	}
	for _, file := range p.Files {
		ast.PreorderStack(file.Syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			if decl, ok := n.(*ast.GenDecl); ok && decl.Tok == token.CONST {
				p.indexDeclaration(index, decl)
				return false
			}
			e, ok := n.(ast.Expr)
			if !ok || !p.isConstant(e) {
				return true
			}
			for _, c := range p.constantsIn(e) {
				u := &use{file: file, expr: e, decl: stack[1].(ast.Decl), needsConstant: p.needsConstant(append(stack, n))}
				index.uses[c] = append(index.uses[c], u)
			}
			return false
		})
	}
	return index
}

func (p *Package) indexDeclaration(index *constantIndex, decl *ast.GenDecl) {
	var values []ast.Expr
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil {
			values = spec.Values
		}
		for i, value := range values[:min(len(values), len(spec.Names))] {
			declared := p.Info.Defs[spec.Names[i]]
			index.declares[value] = append(index.declares[value], declared)
			for _, c := range p.constantsIn(value) {
				index.derived[c] = append(index.derived[c], declared)
			}
		}
	}
}

func (p *Package) constantsIn(e ast.Expr) (found []types.Object) {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			if c, ok := p.Info.Uses[id].(*types.Const); ok && c.Pkg() != nil {
				found = append(found, c)
			}
		}
	}
	return found
}

// affected is all that may change with one value of a const declaration.
type affected struct {
	uses     []*use
	decls    []ast.Decl // the top-level declarations that hold the value or a use
	exported bool
}

func (index *constantIndex) affected(value ast.Expr, decl ast.Decl) affected {
	out := affected{decls: []ast.Decl{decl}}
	seenConstant, seenUse := map[types.Object]bool{}, map[ast.Expr]bool{}
	for queue := slices.Clone(index.declares[value]); len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if c == nil || seenConstant[c] {
			continue
		}
		seenConstant[c] = true
		queue = append(queue, index.derived[c]...)
		out.exported = out.exported || c.Exported()
		for _, u := range index.uses[c] {
			if !seenUse[u.expr] {
				seenUse[u.expr] = true
				out.uses, out.decls = append(out.uses, u), append(out.decls, u.decl)
			}
		}
	}
	return out
}

func (f *finder) namedConstants(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		for _, value := range spec.(*ast.ValueSpec).Values {
			out := f.constants.affected(value, f.path[1].(ast.Decl))
			for _, group := range f.changesIn(value) {
				for _, change := range group {
					if f.namedConstant(value, change, out) {
						break
					}
				}
			}
		}
	}
}

// namedConstant adds the mutant that makes one change to a const declaration, if that is viable.
func (f *finder) namedConstant(value ast.Expr, change constantChange, out affected) bool {
	ownBuild := out.exported && f.reimported || slices.ContainsFunc(out.uses, func(u *use) bool { return u.needsConstant })
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	undo := change.apply()
	errs := f.Recheck(info, func(file *gosrc.File) *ast.File {
		if ownBuild {
			return file.Syntax // A changed array type can break any function.
		}
		return withoutBodies(file.Syntax, out.decls)
	})
	undo()
	if v := info.Types[value].Value; hardErrors(errs) > hardErrors(f.Errors) || v == nil || equal(v, f.Info.Types[value].Value) {
		return false
	}
	patches := []patch{} // A constant that nothing uses has a switch that no test reaches.
	for _, u := range out.uses {
		if v := info.Types[u.expr].Value; v != nil && !equal(v, f.Info.Types[u.expr].Value) {
			patches = append(patches, scope{f.Package, u.file}.pick(u.expr, v))
		}
	}
	if ownBuild {
		patches = nil
	}
	f.add(change.operator, change.at, change.edit, patches...)
	return true
}

// hardErrors counts the errors other than unused names and missing bodies.
func hardErrors(errs []types.Error) (n int) {
	for _, err := range errs {
		if !err.Soft {
			n++
		}
	}
	return n
}

// withoutBodies returns file without the bodies of its functions, but for those in keep, so that it checks quickly.
func withoutBodies(file *ast.File, keep []ast.Decl) *ast.File {
	short := *file
	short.Decls = slices.Clone(file.Decls)
	for i, decl := range short.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && !slices.Contains(keep, decl) {
			short.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
		}
	}
	return &short
}
