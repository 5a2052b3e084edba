package cover

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A scope is the code that is measured: the module's packages and the included ones.
type scope struct {
	packages map[string]toolchain.Package // by import path
	binaries map[string]linkage           // by the import path of a package with targets
}

// A linkage is what a test binary holds.
type linkage struct {
	measured   []string // import paths
	hasLibrary bool     // so its targets may be properties
}

func newScope(ctx context.Context, tool *toolchain.Tool, o Options, targets []target.Target) (scope, error) {
	s := scope{packages: map[string]toolchain.Package{}, binaries: map[string]linkage{}}
	g, err := newGraph(ctx, tool, o.Patterns)
	if err != nil {
		return s, err
	}
	included, err := g.match(ctx, tool, o.Include)
	if err != nil {
		return s, err
	}
	for _, t := range targets {
		if _, done := s.binaries[t.Package]; done {
			continue
		}
		var l linkage
		for _, path := range g.linked(t.Package) {
			isLibrary := target.IsLibrary(path) && path != t.Package
			l.hasLibrary = l.hasLibrary || isLibrary
			if p := g[path]; included[path] || !isLibrary && p.Module != nil && p.Module.Main {
				l.measured, s.packages[path] = append(l.measured, path), p
			}
		}
		s.binaries[t.Package] = l
	}
	// A package that no target links is reached by none. That is news only if every target was asked.
	for path, p := range g {
		if o.Filter == nil && len(p.Match) > 0 && p.Module != nil && p.Module.Main {
			s.packages[path] = p
		}
	}
	return s, s.checkOverlay(tool)
}

// checkOverlay refuses to measure a file that the user's overlay replaces. Go's cover tool reads the one on disk, so
// other code would run than the user's.
func (s scope) checkOverlay(tool *toolchain.Tool) error {
	for _, p := range s.packages {
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			if path := filepath.Join(p.Dir, name); tool.Overlay[path] != "" {
				return fmt.Errorf("the -overlay in GOFLAGS replaces %s, and Go cannot measure the coverage of such a file", path)
			}
		}
	}
	return nil
}

// A graph holds some packages with all that they and their tests import, by import path.
type graph map[string]toolchain.Package

func newGraph(ctx context.Context, tool *toolchain.Tool, patterns []string) (graph, error) {
	packages, err := tool.List(ctx, append([]string{"-deps", "-test", "--"}, tool.Patterns(patterns)...)...)
	g := graph{}
	for _, p := range packages {
		// A name such as "p [p.test]" is a package compiled again for a test. The plain one is listed first, if at all.
		path, _, _ := strings.Cut(p.ImportPath, " ")
		if _, known := g[path]; !known && p.ForTest != strings.TrimSuffix(path, "_test") && !strings.HasSuffix(path, ".test") {
			g[path] = p
		}
	}
	return g, err
}

// linked returns the packages in a package's test binary, except those that only gnaw's library needs.
func (g graph) linked(pkg string) []string {
	seen := map[string]bool{pkg: true}
	queue := slices.Concat(g[pkg].Imports, g[pkg].TestImports, g[pkg].XTestImports)
	for ; len(queue) > 0; queue = queue[1:] {
		path, _, _ := strings.Cut(queue[0], " ")
		if !seen[path] && !target.IsLibrary(path) {
			queue = append(queue, g[path].Imports...)
		}
		seen[path] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

// match returns the packages of the graph that the patterns name. Each pattern must name one.
func (g graph) match(ctx context.Context, tool *toolchain.Tool, patterns []string) (map[string]bool, error) {
	matched := map[string]bool{}
	for _, pattern := range patterns {
		packages, err := tool.List(ctx, "-find", "--", pattern)
		if err != nil {
			return nil, err
		}
		packages = slices.DeleteFunc(packages, func(p toolchain.Package) bool { return g[p.ImportPath].Dir == "" })
		if len(packages) == 0 {
			return nil, fmt.Errorf("--include %s names no package that is imported here: `go list -deps -test ./...` lists them", pattern)
		}
		for _, p := range packages {
			matched[p.ImportPath] = true
		}
	}
	return matched, nil
}
