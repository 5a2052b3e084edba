package target

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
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
		if !p.InMainModule() {
			continue
		}
		for _, name := range p.GoFiles {
			found, _, err := scan(tool, p, filepath.Join(p.Dir, name), gosrc.IsGoFuzz)
			if err != nil {
				l.Broken = append(l.Broken, Broken{Package: p.ImportPath, Err: err})
			}
			l.Targets = append(l.Targets, found...)
		}
	}
	slices.SortFunc(l.Targets, func(a, b Target) int { return a.Compare(b.Key) })
	return l, nil
}
