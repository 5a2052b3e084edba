package target

import (
	"context"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// GoFuzzTag is the build tag that go-fuzz sets.
const GoFuzzTag = "gofuzz"

// SearchGoFuzz lists the func Fuzz([]byte) int functions of the packages that the patterns name.
func SearchGoFuzz(ctx context.Context, tool *toolchain.Tool, patterns []string) (Listing, error) {
	tagged := *tool
	tagged.Tags = strings.Join(tool.TagList(GoFuzzTag), ",")
	packages, err := tagged.List(ctx, append([]string{"-find", "--"}, patterns...)...)
	if err != nil {
		return Listing{}, err
	}
	var l Listing
	for _, p := range packages {
		if p.Module == nil || !p.Module.Main {
			continue
		}
		for _, name := range p.GoFiles {
			found, _, err := scanFor(tool, filepath.Join(p.Dir, name), isGoFuzz)
			if err != nil {
				l.Broken = append(l.Broken, Broken{Package: p.ImportPath, Err: err})
			}
			for _, t := range found {
				t.Package, t.Dir, t.ModuleDir, t.GoFuzz = p.ImportPath, p.Dir, p.Module.Dir, true
				l.Targets = append(l.Targets, t)
			}
		}
	}
	slices.SortFunc(l.Targets, func(a, b Target) int { return a.Compare(b.Key) })
	return l, nil
}

func isGoFuzz(fn *ast.FuncDecl) bool {
	isOnly := func(fields *ast.FieldList, typ string) bool {
		return fields.NumFields() == 1 && types.ExprString(fields.List[0].Type) == typ
	}
	return hasFuzzName(fn) && isOnly(fn.Type.Params, "[]byte") && isOnly(fn.Type.Results, "int")
}
