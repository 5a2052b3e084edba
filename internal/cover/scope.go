package cover

import (
	"context"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A scope is the code that is measured: the module's packages and the included ones.
type scope struct {
	packages toolchain.Graph
	binaries map[string]testBinary // by the import path of a package with targets
}

// A testBinary says which packages are linked into one.
type testBinary struct {
	measured   []string // import paths
	hasLibrary bool     // so its targets may be properties
}

func newScope(ctx context.Context, tool *toolchain.Tool, o Options, targets []target.Target) (scope, error) {
	s := scope{packages: toolchain.Graph{}, binaries: map[string]testBinary{}}
	g, err := tool.Graph(ctx, tool.Patterns(o.Patterns)...)
	if err != nil {
		return s, err
	}
	for _, t := range targets {
		if p := g[t.Package]; t.Draft != nil {
			p.XTestImports = slices.Concat(p.XTestImports, t.Draft.Imports) // It may take options from other packages.
			g[t.Package] = p
		}
	}
	included, err := match(ctx, tool, g, o.Include)
	if err != nil {
		return s, err
	}
	for _, t := range targets {
		if _, done := s.binaries[t.Package]; done {
			continue
		}
		var l testBinary
		g.Walk(t.Package, func(p toolchain.Package) bool {
			// What only gnaw's library imports is not the target's code.
			isLibrary := target.IsLibrary(p.ImportPath) && p.ImportPath != t.Package
			l.hasLibrary = l.hasLibrary || isLibrary
			if included[p.ImportPath] || !isLibrary && p.InMainModule() {
				l.measured, s.packages[p.ImportPath] = append(l.measured, p.ImportPath), p
			}
			return !isLibrary
		})
		s.binaries[t.Package] = l
	}
	// A package that no target links has no coverage. It is listed only if no filter has left targets out.
	for path, p := range g {
		if o.Filter == nil && len(p.Match) > 0 && p.InMainModule() {
			s.packages[path] = p
		}
	}
	return s, s.checkOverlay(tool)
}

// checkOverlay refuses to measure a file that the user's overlay replaces. Go's cover tool reads the one on disk, so
// other code would run than the user's.
func (s scope) checkOverlay(tool *toolchain.Tool) error {
	for _, p := range s.packages {
		for _, path := range p.SourcePaths() {
			if tool.Overlay[path] != "" {
				return fmt.Errorf("the -overlay in GOFLAGS replaces %s, and Go cannot measure the coverage of such a file", path)
			}
		}
	}
	return nil
}

// match returns the packages of the graph that the patterns name. Each pattern must name one.
func match(ctx context.Context, tool *toolchain.Tool, g toolchain.Graph, patterns []string) (map[string]bool, error) {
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
