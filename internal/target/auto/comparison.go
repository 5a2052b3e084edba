package auto

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"math"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
)

// Comparisons are the targets that run two revisions of each function side by side.
type Comparisons struct {
	target.Listing
	// Statements are the changed ones, by the numbers that a journal gives them.
	Statements []Statement
}

// A Statement is the changed lines of one statement in the new revision.
type Statement struct {
	File  string
	Lines []int
}

// Compare drafts a target for each exported function of the given packages that can reach a change. Their processes
// write to the journal, unless that is "": see [compare.OpenJournal].
func (c Change) Compare(ctx context.Context, patterns []string, journal string) (Comparisons, error) {
	r, err := c.load(ctx, patterns, nil)
	if err != nil {
		return Comparisons{}, err
	}
	r.hides = func(obj types.Object) bool { return !r.isKept(obj, nil) }
	var l target.Listing
	var both *bothRevisions
	for _, pkg := range r.wanted {
		err := r.problem(pkg)
		if !pkg.InMainModule() {
			err = errors.New("it is outside this module: run gnaw in a copy of its own module")
		}
		if err == nil && r.old.packages[pkg.ImportPath] != nil {
			if err = r.old.problem(r.old.graph[pkg.ImportPath]); err != nil {
				err = fmt.Errorf("in the old revision, %w", err)
			}
		}
		if err == nil && both == nil {
			both = newBothRevisions(r, pkg.Module, c.Lines, journal)
		}
		if err == nil && slices.ContainsFunc(append([]string{pkg.ImportPath}, r.graph[pkg.ImportPath].Deps...), func(path string) bool { return r.changedPackages[path] }) {
			g := newGenerator(r.program, pkg, target.Listing{})
			g.comparing = both
			g.eachFunction(g.considerComparing)
			if err = g.writeComparisons(); err == nil {
				for _, d := range g.drafts {
					l.Targets = append(l.Targets, d.Target)
				}
			}
			l.Skipped = append(l.Skipped, g.skipped...)
		}
		if err != nil {
			l.Broken = append(l.Broken, target.Broken{Package: pkg.ImportPath, Err: err})
		}
	}
	slices.SortFunc(l.Targets, func(a, b target.Target) int { return a.Compare(b.Key) })
	if both == nil {
		return Comparisons{Listing: l}, nil
	}
	return Comparisons{l, both.statements}, nil
}

// considerComparing drafts the comparison of a function that can reach a change, or notes why it has none.
func (g *generator) considerComparing(c *callee, receiver *types.Named) {
	if len(c.bodies) == 0 {
		return
	}
	c.isCompared = true
	sub := subject{callee: c, name: c.Name(), receiver: receiver}
	if receiver != nil {
		sub.name = receiver.Obj().Name() + "." + sub.name
		sub.decodes = g.advances(c) && !g.takesText(c) && slices.ContainsFunc(g.constructors(receiver), g.takesText)
	}
	s := g.newScript()
	err := g.objectToComparing(sub)
	if err == nil {
		err = s.observe(sub)
	}
	roots := []*node{g.node(c.Func)}
	for _, f := range c.bodies {
		roots = append(roots, g.node(g.Info.Defs[f.Name]))
	}
	distance := g.comparing.distance(roots...)
	if indirect := g.comparing.distance(slices.Concat(s.roots, g.accessorsOfResults(c))...); distance < 0 && indirect >= 0 && err == nil {
		distance = len(g.nodes) + indirect // Only what makes its arguments or reads its result has changed.
	}
	if err == nil {
		err = g.effectOfEither(s.roots)
	}
	switch {
	case distance < 0:
	case err != nil:
		g.skip(sub, err)
	default:
		d := g.newDraft(s, sub, target.ComparisonSuffix)
		d.Draft.Comparison = &target.Comparison{Distance: distance, Plain: d.plain}
		d.Draft.Share = max(0.1, 1/math.Sqrt(float64(1+distance)))
		g.drafts = append(g.drafts, d)
	}
}

func (g *generator) objectToComparing(sub subject) error {
	r := g.comparing
	switch {
	case r.before(sub.Func, sub.receiver) == nil:
		return errors.New("it is new")
	case !r.isKept(sub.Func, sub.receiver):
		return errors.New("its signature has changed")
	}
	for _, path := range append([]string{g.pkg.ImportPath}, r.old.graph[g.pkg.ImportPath].Deps...) {
		if by := r.copy.SharedBy(path); by != "" && (r.changedPackages[path] || r.graph[path].Name == "") {
			return fmt.Errorf("%s has assembly or C, so one binary cannot hold both revisions of %s", by, path)
		}
	}
	if err := sub.objection(); err != nil {
		return err
	}
	return g.effectOfEither([]*node{g.node(sub.Func)})
}

// effectOfEither returns what the code behind some nodes could touch, in the new revision or the old.
func (g *generator) effectOfEither(roots []*node) error {
	var old []*node
	for _, n := range roots {
		if n == nil {
			continue
		}
		var owner *types.Named
		if fn, ok := n.object.(*types.Func); ok && fn.Signature().Recv() != nil {
			owner = namedOf(fn.Signature().Recv().Type())
		}
		old = append(old, g.comparing.old.node(g.comparing.before(n.object, owner)))
	}
	if why := firstEffect(g.reach(roots...)); why != "" {
		return errors.New(why)
	} else if why = firstEffect(g.comparing.old.reach(old...)); why != "" {
		return errors.New("in the old revision, " + why)
	}
	return nil
}

// observe writes what prepares a call, and notes the call with the variables that hold what it does.
func (s *script) observe(sub subject) error {
	receiver, err := s.comparedReceiver(sub)
	if err != nil {
		return err
	}
	call, err := s.call(receiver, sub.callee)
	if err != nil {
		return err
	}
	if s.observed.call = call; sub.decodes {
		steps := s.count("steps", 16)
		s.line("for i := 0; i < int(%s); i++ {\n%s\n}", steps, discard(sub.sig, call))
	}
	for result := range sub.sig.Results().Variables() {
		name := compare.ResultName
		if isError(result.Type()) {
			name = "gotErr"
		}
		s.observed.results = append(s.observed.results, s.name(name))
	}
	if receiver != "" && !sub.decodes && (isPointer(sub.sig.Recv().Type()) || isUnordered(sub.receiver)) {
		s.observed.others = append(s.observed.others, receiver)
	}
	if len(s.observed.results)+len(s.observed.others) == 0 && s.isTrivial(sub.callee) {
		return errors.New("it has no result, and changes no argument")
	}
	if len(s.params) == 0 {
		s.param("unused", target.Param{Type: "bool"}) // Go fuzzes no function without one.
	}
	return nil
}

func (s *script) comparedReceiver(sub subject) (string, error) {
	if sub.receiver != nil && !isUnmarshaler(sub.callee) && s.isLiteral(sub.receiver) {
		var value string
		if s.try(func() (err error) {
			value, err = s.value(sub.receiver, lowerFirst(sub.receiver.Obj().Name())+"Value")
			return err
		}) == nil {
			name := s.nameFor(sub.receiver)
			s.line("%s := %s", name, value)
			return name, nil
		}
	}
	return s.receiver(sub)
}

// An observation is a call, with the variables to compare once it has returned.
type observation struct {
	call    string
	results []string
	others  []string // its receiver, and the arguments that it can write to
}

// keep puts an argument into a variable if the function can write to it, and returns what to pass.
func (s *script) keep(value, name string, t types.Type) string {
	_, isText := s.textFormOf(t)
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map, *types.Pointer, *types.Interface:
		if value == "nil" || isText && !isBytes(t) || spelling(t) == requestType || standardValues[spelling(t)] != "" {
			return value
		}
		return s.observeVariable(name, value)
	}
	return value
}

func (s *script) observeVariable(name, value string) string {
	if !s.names[value] {
		name = s.name(name)
		s.line("%s := %s", name, value)
		value = name
	}
	if !slices.Contains(s.observed.others, value) {
		s.observed.others = append(s.observed.others, value)
	}
	return value
}

// accessorsOf returns the methods that show the state of a value in both revisions, and need no argument.
func (g *generator) accessorsOf(named *types.Named) (methods []*types.Func) {
	if known, ok := g.comparing.accessors[named.Obj()]; ok {
		return known
	}
	for _, m := range exportedMethods(named) {
		c := g.callee(m, named)
		// Another value of the same type, such as the negation, shows no more than this one.
		derives := c.sig.Results().Len() > 0 && namedOf(c.sig.Results().At(0).Type()) == named && !isPointer(c.sig.Results().At(0).Type())
		if c.sig.Params().Len() == 0 && !derives && g.isAccessor(c) && c.objection() == nil && !g.usesIterator(c, named) &&
			g.comparing.isKept(m, named) && g.effectOfEither([]*node{g.node(m)}) == nil {
			methods = append(methods, m)
		}
	}
	// The first that differs is the one that is shown.
	slices.SortStableFunc(methods, func(a, b *types.Func) int { return compareBools(a.Name() != "String", b.Name() != "String") })
	g.comparing.accessors[named.Obj()] = methods
	return methods
}

func (g *generator) accessorsOfResults(c *callee) (nodes []*node) {
	for result := range c.sig.Results().Variables() {
		contains(result.Type(), func(t types.Type) bool {
			if named := namedOf(t); named != nil && g.isOwn(named.Obj(), g.pkg.Module) {
				for _, m := range g.accessorsOf(named) {
					nodes = append(nodes, g.node(m))
				}
			}
			return false
		})
	}
	return nodes
}
