package target

import (
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Hidden target is in a file that the build leaves out, or in a module that the patterns do not reach.
type Hidden struct {
	Key
	Needs  string `json:"needs,omitempty"`  // the file's build constraint, or the system that its name asks for
	Module string `json:"module,omitempty"` // the directory of another module in the go.work
}

func (h Hidden) String() string {
	if h.Module != "" {
		return fmt.Sprintf("%s is in another module of the go.work: run gnaw in %s too", h.Key, h.Module)
	}
	return fmt.Sprintf("a build tag hides %s: its file needs %q; pass --tags to include it", h.Key, h.Needs)
}

// addOtherModules adds the targets in the rest of the go.work, which ./... inside one module does not always reach.
func (l *Listing) addOtherModules(ctx context.Context, tool *toolchain.Tool) error {
	patterns := tool.OtherModules()
	if len(patterns) == 0 {
		return nil
	}
	others, err := Search(ctx, tool, patterns)
	for _, t := range others.Targets {
		if _, listed := l.Lookup(t.Key); !listed {
			l.Hidden = append(l.Hidden, Hidden{Key: t.Key, Module: t.ModuleDir})
		}
	}
	return err
}

// addHidden adds the targets in the files that the build leaves out of a package, unless it has others of their names.
func (l *Listing) addHidden(tool *toolchain.Tool, p toolchain.Package) {
	for _, name := range p.IgnoredGoFiles {
		if !strings.HasSuffix(name, "_test.go") {
			continue
		}
		// A file that is no part of the build need not be well formed.
		targets, needs, _ := scan(tool, p, filepath.Join(p.Dir, name), gosrc.IsFuzzTarget)
		if needs == "" {
			// Its name ends in a system or an architecture.
			stem := strings.TrimSuffix(name, "_test.go")
			needs = stem[strings.LastIndexByte(stem, '_')+1:]
		}
		for _, t := range targets {
			if _, shown := l.Lookup(t.Key); !shown {
				l.Hidden = append(l.Hidden, Hidden{Key: t.Key, Needs: needs})
			}
		}
	}
}

// unlistedDirs returns the directories with test files that a pattern such as ./... covers but did not list.
// The go command says nothing about one in which tags exclude every file.
func unlistedDirs(from string, patterns []string, listed []toolchain.Package) []string {
	known := map[string]bool{}
	for _, p := range listed {
		known[p.Dir] = true
	}
	var dirs []string
	for _, pattern := range patterns {
		top, wild := strings.CutSuffix(pattern, "/...")
		if build.IsLocalImport(top) {
			top = filepath.Join(from, top)
		}
		if !wild || !filepath.IsAbs(top) {
			continue
		}
		// Errors are ignored: gnaw could not run a target in an unreadable directory anyway.
		_ = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
			switch dir := filepath.Dir(path); {
			case err != nil || path == top:
			case d.IsDir() && isOutsidePatterns(path):
				return fs.SkipDir
			case strings.HasSuffix(path, "_test.go") && !known[dir]:
				dirs, known[dir] = append(dirs, dir), true
			}
			return nil
		})
	}
	return dirs
}

// isOutsidePatterns reports whether the go command's wildcards stop at a directory.
func isOutsidePatterns(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil || name[0] == '.' || name[0] == '_' || slices.Contains([]string{"testdata", "vendor"}, name)
}
