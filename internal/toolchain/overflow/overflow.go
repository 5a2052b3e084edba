// Package overflow rewrites a module's signed arithmetic so that a wrap is seen. No result changes, and no line moves.
package overflow

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"go/version"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

const (
	// Package is the name under which a module has the checks.
	Package = "gnawoverflow"
	// Excuse is the comment that says that a line, or the next, may wrap.
	Excuse = "//gnaw:wraps"
	// marks is how many edges stand for how near the results of all expressions have come to their limits.
	marks = 2048
)

//go:embed checks.go.txt
var checksSource string

// Overlay returns the files that check the arithmetic of the main module's packages that a package's tests use.
func Overlay(ctx context.Context, tool *toolchain.Tool, pkg string) (map[string][]byte, error) {
	graph, err := tool.Graph(ctx, pkg)
	module := graph[pkg].Module
	if err != nil || module == nil {
		return nil, err
	}
	var own []string
	graph.Walk(pkg, func(p toolchain.Package) bool {
		if p.InMainModule() && len(p.CgoFiles) == 0 && !strings.Contains(p.ImportPath, "gnaw-fuzz/gnaw/fuzz") && !strings.Contains(p.ImportPath, "gnaw-fuzz/gnaw/internal/") {
			own = append(own, p.ImportPath)
		}
		return true
	})
	program, _ := gosrc.Load(graph, tool.ReadFile, own...) // The build reports what is wrong with a file.
	var edges strings.Builder
	for i := range marks {
		fmt.Fprintf(&edges, "\tcase %d:\n", i)
	}
	path, dir := module.Path+"/"+Package, filepath.Join(module.Dir, Package)
	overlay := map[string][]byte{
		filepath.Join(dir, "checks.go"): []byte(strings.Replace(checksSource, "MARKS", path+"/marks", 1)),
		filepath.Join(dir, "marks", "marks.go"): fmt.Appendf(nil,
			"package marks\n\n//go:noinline\nfunc Take(edge uint32) {\n\tswitch edge %% %d {\n%s\t}\n}\n", marks, &edges),
	}
	for _, file := range program.Files {
		edits := Rewrite(file, program.Info)
		if len(edits) == 0 {
			continue
		}
		edits = append(edits, file.Import(Package, path))
		// The checks are generic. The file has been selected for this build, so it needs no other constraint.
		language := cmp.Or(file.Syntax.GoVersion, graph[file.Package.Path()].Module.Language())
		if version.Compare(language, "go1.21") < 0 {
			edits = append(edits, gosrc.Edit{End: file.Offset(file.Syntax.Package), Replacement: fmt.Sprintf("//go:build go1.21\n\n//line %s:%d\n", file.Path, file.Line(file.Syntax.Package))})
		}
		overlay[file.Path] = []byte(gosrc.Apply(file.Source, edits...))
	}
	return overlay, nil
}
