package toolchain

import (
	"context"
	"slices"
	"strings"
)

// A Graph holds packages by import path.
type Graph map[string]Package

// Graph lists the packages that the patterns name, with all that they and their tests import.
func (t *Tool) Graph(ctx context.Context, patterns ...string) (Graph, error) {
	packages, err := t.List(ctx, append([]string{"-deps", "-test", "--"}, patterns...)...)
	g := Graph{}
	for _, p := range packages {
		// A name such as "p [p.test]" is a package compiled again for a test. The plain one is listed first, if at all.
		p.ImportPath, _, _ = strings.Cut(p.ImportPath, " ")
		isTest := p.ForTest == strings.TrimSuffix(p.ImportPath, "_test") || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
		if _, known := g[p.ImportPath]; !known && !isTest {
			g[p.ImportPath] = p
		}
	}
	return g, err
}

// Walk visits the package at root, and then what it and its tests import: each once, and the nearest first.
// It follows the imports of a package only if visit returns true.
func (g Graph) Walk(root string, visit func(Package) bool) {
	seen := map[string]bool{}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		path, _, _ := strings.Cut(queue[0], " ")
		p, listed := g[path]
		if !listed || seen[path] {
			continue
		}
		if seen[path] = true; visit(p) {
			queue = append(queue, p.Imports...)
			if path == root {
				queue = slices.Concat(queue, p.TestImports, p.XTestImports)
			}
		}
	}
}

// AddTests makes a package's test files part of it, as `go test` does, and adds the package of its external tests,
// whose path ends in _test.
func (g Graph) AddTests(path string) {
	p := g[path]
	g[path+"_test"] = Package{ImportPath: path + "_test", Dir: p.Dir, GoFiles: p.XTestGoFiles}
	p.GoFiles, p.TestGoFiles, p.XTestGoFiles = slices.Concat(p.GoFiles, p.TestGoFiles), nil, nil
	g[path] = p
}
