// Package auto generates fuzz targets for a module's exported functions.
//
// A target calls one function as a caller would, with the fuzzer's text in every argument that is text, and then uses
// what the function returns. Other arguments get ordinary values, because a failure on those would be the caller's fault.
package auto

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

var errOutside = errors.New("it is outside this module: run gnaw in a copy of its own module")

// Searcher returns [Search] if generate is set, and otherwise the search for written targets alone.
func Searcher(generate bool) target.Searcher {
	if generate {
		return Search
	}
	return target.Search
}

// Search lists the written targets of the packages that the patterns name, and drafts for their functions.
func Search(ctx context.Context, tool *toolchain.Tool, patterns []string) (target.Listing, error) {
	l, err := target.Search(ctx, tool, patterns)
	if err != nil {
		return l, err
	}
	p, err := list(ctx, tool, patterns)
	if err != nil {
		return l, err
	}
	p.loadAll(l.Targets)
	l.Generates = true
	var drafts []*draft
	for _, pkg := range p.wanted {
		broken := slices.ContainsFunc(l.Broken, func(b target.Broken) bool { return b.Package == pkg.ImportPath })
		switch err := p.problem(pkg); {
		case broken:
		case !pkg.InMainModule():
			l.Broken = append(l.Broken, target.Broken{Package: pkg.ImportPath, Err: errOutside})
		case err != nil:
			l.Broken = append(l.Broken, target.Broken{Package: pkg.ImportPath, Err: err})
		default:
			g := newGenerator(p, pkg, l)
			drafts, l.Skipped = append(drafts, g.generate()...), append(l.Skipped, g.skipped...)
		}
	}
	share(drafts)
	for _, d := range drafts {
		l.Targets = append(l.Targets, d.Target)
	}
	slices.SortFunc(l.Targets, func(a, b target.Target) int { return a.Compare(b.Key) })
	return l, nil
}

// Suggest returns the functions of the given packages that deserve a target, whether or not they have one. It is true
// for those that a generated target would call, and false for those that would need a person's. A package may be a dependency.
func Suggest(ctx context.Context, tool *toolchain.Tool, packages []string) (map[target.Call]bool, error) {
	p, err := list(ctx, tool, packages)
	if err != nil {
		return nil, err
	}
	p.load(p.wantedPaths()) // Nothing is run, so what the dependencies do is not worth the wait.
	calls := map[target.Call]bool{}
	for _, pkg := range p.wanted {
		if p.problem(pkg) != nil {
			continue
		}
		g := newGenerator(p, pkg, target.Listing{})
		for _, d := range g.generate() {
			for _, f := range d.fuzzed {
				calls[f.call()] = true
			}
		}
		for _, c := range g.candidates {
			isSetter := strings.HasPrefix(c.Name(), "Set") && g.isTrivial(c)
			if at := c.bodies[0].call(); !calls[at] && !isSetter {
				calls[at] = false
			}
		}
	}
	return calls, nil
}

// share divides the time. Of several ways into the same code, the widest gets most of the credit for it. Twice the code
// needs less than twice the time, and a small function is still worth a moment.
func share(drafts []*draft) {
	const repeated = 0.1 // what a statement counts for in each further target
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(b.Draft.Weight, a.Draft.Weight) })
	credited := map[*node]bool{}
	var first float64
	for _, d := range drafts {
		credit := 1.0
		for _, n := range d.unreached {
			if credited[n] {
				credit += repeated * float64(n.statements)
			} else {
				credit, credited[n] = credit+float64(n.statements), true
			}
		}
		first = cmp.Or(first, credit)
		d.Draft.Share = math.Pow(credit/first, 0.6)
	}
}
