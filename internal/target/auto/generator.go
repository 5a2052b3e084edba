package auto

import (
	"errors"
	"fmt"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A generator writes the targets of one package.
type generator struct {
	*program
	*importNames
	pkg     toolchain.Package
	home    *types.Package
	listing target.Listing // of the written targets
	any     string         // how the module's Go version spells it

	comparing *bothRevisions // nil unless the targets compare two revisions

	tested         map[*node]bool // what the written targets reach
	constructorsOf map[*types.Named][]*callee
	reached        map[*types.Func][]*node

	candidates []*callee // all that take text
	drafts     []*draft
	skipped    []target.Skipped
}

// A draft is a target with all that it was made from.
type draft struct {
	target.Target
	*script
	subject   subject
	doc       string  // what it does, after its name
	unreached []*node // what it reaches of the module, and no written target does
}

func newGenerator(p *program, pkg toolchain.Package, written target.Listing) *generator {
	g := &generator{
		program: p, pkg: pkg, home: p.packages[pkg.ImportPath], listing: written, any: "any",
		tested: map[*node]bool{}, constructorsOf: map[*types.Named][]*callee{}, reached: map[*types.Func][]*node{},
	}
	g.importNames = newImportNames(p.graph, pkg)
	if version.Compare(pkg.Module.Language(), "go1.18") < 0 {
		g.any = "interface{}"
	}
	for _, n := range p.reach(p.written...) {
		g.tested[n] = true
	}
	return g
}

// generate returns the package's drafts, and notes the functions that it skips.
func (g *generator) generate() []*draft {
	g.eachFunction(g.consider)
	g.writeFiles()
	slices.SortStableFunc(g.skipped, func(a, b target.Skipped) int { return strings.Compare(a.Func, b.Func) })
	return g.drafts
}

// eachFunction visits the package's exported functions, and then its methods with their receivers.
func (g *generator) eachFunction(visit func(*callee, *types.Named)) {
	var receivers []*types.Named
	for _, name := range g.home.Scope().Names() {
		obj := g.home.Scope().Lookup(name)
		if !obj.Exported() || g.inTest(obj) {
			continue
		}
		t := obj.Type()
		if fn, ok := obj.(*types.Func); ok {
			visit(g.callee(fn, nil), nil)
			if fn.Signature().Results().Len() == 0 {
				continue
			}
			t = fn.Signature().Results().At(0).Type() // An unexported type's methods can be called on a result.
		} else if _, isType := obj.(*types.TypeName); !isType {
			continue
		}
		if named := namedOf(t); named != nil && named.Obj().Pkg() == g.home && !slices.Contains(receivers, named) {
			receivers = append(receivers, named)
		}
	}
	for _, named := range receivers {
		for _, m := range exportedMethods(named) {
			// The method of an embedded type is fuzzed there, if it can be.
			declaredBy := namedOf(m.Signature().Recv().Type())
			if g.isOwn(m, g.pkg.Module) && !g.inTest(m) && (declaredBy == nil || declaredBy.Obj() == named.Obj() || !declaredBy.Obj().Exported()) {
				visit(g.callee(m, named), named)
			}
		}
	}
}

// consider drafts the targets of a function or a method, or notes why it has none. One that gets no text is passed over.
func (g *generator) consider(c *callee, receiver *types.Named) {
	sub, ok := g.subjectOf(c, receiver)
	if !ok {
		return
	}
	g.candidates = append(g.candidates, c)
	s := g.newScript()
	err := g.objectToFuzzing(c)
	if err == nil {
		err = s.fuzz(sub)
	}
	if err == nil {
		err = g.add(s, sub, "", "gives "+sub.name+" any input")
	}
	if err != nil {
		g.skip(sub, err)
	}
	if p, ok := g.pairOf(sub); ok && c.objection() == nil {
		s := g.newScript()
		s.roundTrip(p)
		// What keeps it from being added has been said of the first target.
		_ = g.add(s, sub, "_RoundTrip", fmt.Sprintf("checks that %s reads back what %s writes", sub.name, p.write.Name()))
	}
}

// objectToFuzzing returns why a function is to get no target, whatever its arguments, or nil.
func (g *generator) objectToFuzzing(c *callee) error {
	if err := c.objection(); err != nil {
		return err
	}
	switch why := g.effectOfCalling(c, g.reachOf(c)); {
	case why != "":
		return errors.New(why)
	case slices.Contains(g.graph[g.pkg.ImportPath].Imports, "testing") && strings.Contains(g.pkg.Name, "test"):
		return errors.New("its package is a helper for tests")
	case isInternal(g.pkg.ImportPath) && g.isLibrary && !returnsError(c.sig) && !strings.Contains(shape(c.sig), "net/http."):
		return errors.New("it is internal and cannot return an error, so its callers decide what it gets")
	}
	return nil
}

// add makes a draft of a script, unless that would do harm or nothing new.
func (g *generator) add(s *script, sub subject, suffix, doc string) error {
	reached := g.reach(s.roots...)
	if why := g.effectOfCalling(sub.callee, reached); why != "" {
		return errors.New(why)
	}
	d := g.newDraft(s, sub, suffix)
	d.doc, d.Draft.Unpacks = doc, g.unpacksInto(sub.callee) >= 0
	for _, n := range reached {
		if n.statements > 0 && !g.tested[n] && g.isOwn(n.object, g.pkg.Module) {
			d.unreached, d.Draft.Weight = append(d.unreached, n), d.Draft.Weight+n.statements
		}
	}
	_, inTree := g.listing.Lookup(d.Key)
	switch {
	case inTree || slices.ContainsFunc(g.drafts, func(other *draft) bool { return other.Key == d.Key }):
		return errors.New("it has the target " + d.Name)
	case d.Draft.Weight == 0 && suffix == "" && slices.ContainsFunc(g.written, func(t *node) bool { return slices.Contains(t.uses, g.node(sub.Func)) }):
		return errors.New("a written target calls it")
	}
	g.drafts = append(g.drafts, d)
	return nil
}

func (g *generator) newDraft(s *script, sub subject, suffix string) *draft {
	if first := slices.IndexFunc(s.params, target.Param.IsText); first >= 0 && s.params[first].Examples == nil {
		s.params[first].Examples = s.documents()
	}
	at := sub.bodies[0].call()
	return &draft{script: s, subject: sub, Target: target.Target{
		Key: target.Key{Package: g.pkg.ImportPath, Name: target.GeneratedPrefix + strings.ReplaceAll(sub.name, ".", "_") + suffix},
		Dir: g.pkg.Dir, ModuleDir: g.pkg.Module.Dir, File: at.File, Line: at.Line,
		Generated: true, Draft: &target.Draft{Func: g.home.Name() + "." + sub.name, Params: s.params},
	}}
}

func (g *generator) skip(sub subject, why error) {
	at := sub.bodies[0].call()
	g.skipped = append(g.skipped, target.Skipped{Package: g.pkg.ImportPath, Func: sub.name, File: g.tool.Relative(at.File), Line: at.Line, Why: why.Error()})
}

// reachOf returns what a call of a function may run, whichever arguments it has.
func (g *generator) reachOf(c *callee) []*node {
	if g.reached[c.Func] == nil {
		g.reached[c.Func] = g.reach(g.nodesOf(c)...)
	}
	return g.reached[c.Func]
}

// nodesOf returns the node of a function, and those of its bodies.
func (g *generator) nodesOf(c *callee) []*node {
	nodes := []*node{g.node(c.Func)}
	for _, f := range c.bodies {
		nodes = append(nodes, g.node(g.Info.Defs[f.Name]))
	}
	return nodes
}

func (g *generator) isHarmless(n *node) bool { return firstEffect(g.reach(n)) == "" }
