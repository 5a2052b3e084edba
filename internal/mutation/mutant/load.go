package mutant

import (
	"context"
	"errors"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Package is a type-checked package with its tests.
type Package struct {
	toolchain.Package
	*gosrc.Program
	graph toolchain.Graph // the package, and those that it and its tests import

	// reimported says that the tests import another package that imports this one. It sees the exported constants
	// too, where no switch can reach them.
	reimported bool
}

// Load reads and type-checks a package. Its imports are compiled, because a mutant must fit their exact types.
func Load(ctx context.Context, tool *toolchain.Tool, listed toolchain.Package) (*Package, error) {
	p := &Package{Package: listed, graph: toolchain.Graph{listed.ImportPath: listed}}
	p.graph.AddTests(p.ImportPath)
	err := p.listImports(ctx, tool)
	if err == nil {
		p.Program, err = gosrc.Load(p.graph, tool.ReadFile, p.ImportPath, p.ImportPath+"_test")
	}
	if err != nil {
		return nil, err
	}
	// Cgo's names, and a package that is imported again, give errors even in source that compiles.
	if len(p.Errors) > 0 && len(p.CgoFiles) == 0 && !p.reimported {
		return nil, p.Errors[0]
	}
	return p, nil
}

func (p *Package) listImports(ctx context.Context, tool *toolchain.Tool) error {
	paths := slices.DeleteFunc(slices.Concat(p.Imports, p.TestImports, p.XTestImports), func(path string) bool {
		return path == "C" || path == p.ImportPath
	})
	if len(paths) == 0 {
		return nil
	}
	imported, err := tool.List(ctx, append([]string{"-export", "--"}, paths...)...)
	for _, dep := range imported {
		if dep.Error != nil {
			return errors.New(dep.Error.Err)
		}
		p.graph[dep.ImportPath] = dep
		p.reimported = p.reimported || slices.Contains(dep.Deps, p.ImportPath)
	}
	return err
}
