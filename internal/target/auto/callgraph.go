package auto

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A callGraph says what code may run when a function does. To name a function counts as calling it, so a table of
// functions is followed. A method is reached through an interface once its type is named too, as in rapid type analysis.
//
// It needs no SSA form and no code of the standard library, which keeps it quick. It misses calls by reflection and
// through the standard library, which is what the guard is for.
type callGraph struct {
	info  *types.Info
	nodes map[types.Object]*node
}

// A node is a function, a method of an interface, a package's variable or a named type.
type node struct {
	object     types.Object
	syntax     ast.Node // a function's body, or a variable's declaration
	uses       []*node
	statements int
	effect     effect // of its own
}

func newCallGraph(p *gosrc.Program) *callGraph {
	g := &callGraph{info: p.Info, nodes: map[types.Object]*node{}}
	var inits []*ast.FuncDecl
	for _, file := range p.Files {
		for _, decl := range file.Syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Body == nil {
					continue
				}
				if decl.Recv == nil && decl.Name.Name == "init" {
					inits = append(inits, decl)
				} else if n := g.declare(decl.Name, decl.Body); n != nil && !file.IsTest() {
					n.syntax, n.statements = decl.Body, gosrc.CountStatements(decl.Body)
				}
			case *ast.GenDecl:
				g.declareAll(decl)
			}
		}
	}
	for _, decl := range inits {
		g.addRegistrations(decl.Body)
	}
	return g
}

func (g *callGraph) declareAll(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if _, abstract := spec.Type.(*ast.InterfaceType); !abstract {
				g.declare(spec.Name, spec.Type)
			}
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if n := g.declare(name, spec); n != nil {
					n.syntax, n.statements = spec, gosrc.CountStatements(spec)
				}
			}
		}
	}
}

func (g *callGraph) declare(name *ast.Ident, syntax ast.Node) *node {
	n := g.node(g.info.Defs[name])
	if n != nil {
		n.uses, n.effect = g.named(syntax), directEffect(g.info, syntax)
	}
	return n
}

// addRegistrations makes a variable lead to what an init puts there, by an assignment or through a function.
func (g *callGraph) addRegistrations(body *ast.BlockStmt) {
	for stmt := range ast.Preorder(body) {
		var changed []*node
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			changed = g.named(stmt.Lhs[0])
		case *ast.CallExpr:
			if callee := g.node(typeutil.Callee(g.info, stmt)); callee != nil && len(stmt.Args) > 0 {
				changed = append(g.named(stmt.Fun), callee.uses...)
			}
		}
		for _, n := range changed {
			if _, isVar := n.object.(*types.Var); isVar {
				n.uses = append(n.uses, g.named(stmt)...)
				if n.effect == (effect{}) {
					n.effect = directEffect(g.info, stmt)
				}
			}
		}
	}
}

// node returns the node of an object, or nil for an object that has none.
func (g *callGraph) node(obj types.Object) *node {
	switch o := obj.(type) {
	case *types.Func:
		obj = o.Origin()
	case *types.Var, *types.TypeName:
		if o.Pkg() == nil || o.Parent() != o.Pkg().Scope() {
			return nil
		}
	default:
		return nil
	}
	if g.nodes[obj] == nil {
		g.nodes[obj] = &node{object: obj}
	}
	return g.nodes[obj]
}

// named returns the nodes that some syntax names.
func (g *callGraph) named(syntax ast.Node) (nodes []*node) {
	seen := map[*node]bool{nil: true}
	for n := range ast.Preorder(syntax) {
		if id, ok := n.(*ast.Ident); ok {
			if used := g.node(g.info.Uses[id]); !seen[used] {
				nodes, seen[used] = append(nodes, used), true
			}
		}
	}
	return nodes
}

// reach returns the roots and all that they lead to, the nearest first.
func (g *callGraph) reach(roots ...*node) (reached []*node) {
	seen := map[*node]bool{nil: true}
	add := func(nodes ...*node) {
		for _, n := range nodes {
			if !seen[n] {
				reached, seen[n] = append(reached, n), true
			}
		}
	}
	add(roots...)
	concrete, abstract := map[string][]*types.Func{}, map[string][]*types.Func{} // by name
	connect := func(own, declared *types.Func) {
		// A type that is only embedded has just some of an interface's methods, so the signature decides.
		if own.Signature().RecvTypeParams() != nil || types.Identical(own.Signature(), declared.Signature()) {
			add(g.node(own))
		}
	}
	for i := 0; i < len(reached); i++ { //nolint:intrange // The list grows meanwhile.
		add(reached[i].uses...)
		switch obj := reached[i].object.(type) {
		case *types.TypeName:
			for _, own := range methodsOf(obj) {
				concrete[own.Name()] = append(concrete[own.Name()], own)
				for _, declared := range abstract[own.Name()] {
					connect(own, declared)
				}
			}
		case *types.Func:
			if isAbstract(obj) {
				abstract[obj.Name()] = append(abstract[obj.Name()], obj)
				for _, own := range concrete[obj.Name()] {
					connect(own, obj)
				}
			}
		}
	}
	return reached
}

// methodsOf returns the methods that a type declares itself.
func methodsOf(name *types.TypeName) []*types.Func {
	if named, ok := name.Type().(*types.Named); ok {
		return slices.Collect(named.Methods())
	}
	return nil
}

// isAbstract reports whether a function is a method of an interface.
func isAbstract(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type())
}
