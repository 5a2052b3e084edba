package auto

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"math"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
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
			err = errOutside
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
	sub, s := g.newSubject(c, receiver), g.newScript()
	err := g.objectToComparing(sub)
	if err == nil {
		err = s.observe(sub)
	}
	distance := g.comparing.distance(g.nodesOf(c)...)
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
