package target

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Listing is what a search of some packages found.
type Listing struct {
	Targets []Target // ordered by key
	Hidden  []Hidden
	Broken  []Broken

	Generates bool // it has a draft for each function that can have one
	Skipped   []Skipped
}

// ErrAllSkipped means that there are functions to generate targets for, and a reason against each.
var ErrAllSkipped = errors.New("none can be generated: `gnaw list --auto` says why")

// A Searcher lists the targets of the packages that the patterns name, as [Search] does.
type Searcher func(ctx context.Context, tool *toolchain.Tool, patterns []string) (Listing, error)

// A Broken package is one whose targets could not be read.
type Broken struct {
	Package string
	Err     error
	Missing bool // there is no such package
}

// Find lists the targets of the packages that the patterns name; none means ./...
// It keeps those that match filter, if that is not nil.
// Finding nothing at all is an error, because a run over nothing must not pass.
func Find(ctx context.Context, tool *toolchain.Tool, patterns []string, filter *regexp.Regexp) (Listing, error) {
	return Searcher(Search).Find(ctx, tool, patterns, filter)
}

// Find is the function [Find] with another search.
func (search Searcher) Find(ctx context.Context, tool *toolchain.Tool, patterns []string, filter *regexp.Regexp) (Listing, error) {
	everything := len(patterns) == 0 || slices.Equal(patterns, []string{"./..."})
	patterns = tool.Patterns(patterns)
	all, err := search(ctx, tool, patterns)
	if err == nil && everything && tool.Dir == tool.Root {
		err = all.addOtherModules(ctx, tool)
	}
	if err != nil {
		return Listing{}, err
	}
	l, where := all.Matching(filter), strings.Join(patterns, " ")
	switch {
	case len(l.Targets) > 0 || len(l.Broken) > 0:
		return l, nil
	case len(l.Hidden) > 0:
		return l, errors.New(l.Hidden[0].String())
	case len(all.Targets) > 0:
		return l, fmt.Errorf("--target %q matches none of the %d targets in %s: `gnaw list` shows their names",
			filter, len(all.Targets), where)
	case len(all.Skipped) > 0:
		return l, fmt.Errorf("no fuzz target in %s, and %w", where, ErrAllSkipped)
	case all.Generates:
		return l, fmt.Errorf("no fuzz target in %s, and no exported function there takes text or bytes", where)
	}
	advice := "write a func FuzzXxx(f *testing.F) in a _test.go file, or have `gnaw run --auto` generate targets"
	if functions, err := SearchGoFuzz(ctx, tool, patterns); err == nil && len(functions.Targets) > 0 {
		advice += ", or fuzz the func Fuzz(data []byte) int there with `gnaw run --engine gofuzz`"
	}
	return l, fmt.Errorf("no fuzz target in %s: %s", where, advice)
}

// Search lists the targets of the packages that the patterns name, of which there may be none.
func Search(ctx context.Context, tool *toolchain.Tool, patterns []string) (Listing, error) {
	packages, err := tool.List(ctx, append([]string{"-find", "--"}, patterns...)...)
	if err != nil {
		return Listing{}, err
	}
	var l Listing
	for _, p := range packages {
		if err := l.add(tool, p); err != nil {
			l.Broken = append(l.Broken, Broken{Package: p.ImportPath, Err: err, Missing: p.Name == ""})
		}
	}
	if dirs := unlistedDirs(tool.Dir, patterns, packages); len(dirs) > 0 {
		excluded, err := tool.List(ctx, append([]string{"-find", "--"}, dirs...)...)
		if err != nil {
			return Listing{}, err
		}
		for _, p := range excluded {
			l.addHidden(tool, p)
		}
	}
	slices.SortFunc(l.Targets, func(a, b Target) int { return a.Compare(b.Key) })
	return l, nil
}

// Matching returns the listing with only the targets that match filter, unless that is nil.
func (l Listing) Matching(filter *regexp.Regexp) Listing {
	if filter != nil {
		l.Targets = slices.DeleteFunc(slices.Clone(l.Targets), func(t Target) bool { return !t.Matches(filter) })
		l.Hidden = slices.DeleteFunc(slices.Clone(l.Hidden), func(h Hidden) bool { return !h.Matches(filter) })
	}
	return l
}

// Lookup returns the target with the given key.
func (l Listing) Lookup(key Key) (Target, bool) {
	i := slices.IndexFunc(l.Targets, func(t Target) bool { return t.Key == key })
	if i < 0 {
		return Target{}, false
	}
	return l.Targets[i], true
}

func (l *Listing) add(tool *toolchain.Tool, p toolchain.Package) error {
	testFiles := p.TestPaths()
	if p.Error != nil && len(testFiles)+len(p.IgnoredGoFiles) == 0 && len(p.GoFiles) == 0 {
		return errors.New(p.Error.Err)
	}
	var found []Target
	for _, path := range testFiles {
		targets, _, err := scan(tool, p, path, gosrc.IsFuzzTarget)
		if err != nil {
			return err
		}
		found = append(found, targets...)
	}
	if len(found) > 0 && !p.InMainModule() {
		return errors.New("it is outside this module: run gnaw in a copy of its own module")
	}
	l.Targets = append(l.Targets, found...)
	l.addHidden(tool, p)
	return nil
}
