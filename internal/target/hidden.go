package target

import (
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gotool"
)

// A Hidden target is in a file that the build leaves out.
type Hidden struct {
	Key
	Needs string // the file's build constraint
}

func (h Hidden) String() string {
	return fmt.Sprintf("a build tag hides %s: its file needs %q; pass --tags to include it", h.Key, h.Needs)
}

// addHidden adds the targets in the files that the build leaves out of a package, unless it has others of their names.
func (l *Listing) addHidden(tool *gotool.Tool, p gotool.Package) {
	for _, name := range p.IgnoredGoFiles {
		if !strings.HasSuffix(name, "_test.go") {
			continue
		}
		// A file that is no part of the build need not be well formed.
		targets, needs, _ := scan(tool, filepath.Join(p.Dir, name))
		for _, t := range targets {
			key := Key{p.ImportPath, t.Name}
			if _, shown := l.Lookup(key); needs != "" && !shown {
				l.Hidden = append(l.Hidden, Hidden{Key: key, Needs: needs})
			}
		}
	}
}

// passedOver returns the directories with test files that a pattern such as ./... covers but did not list.
// The go command says nothing about one in which tags exclude every file.
func passedOver(from string, patterns []string, listed []gotool.Package) []string {
	known := map[string]bool{}
	for _, p := range listed {
		known[p.Dir] = true
	}
	var dirs []string
	for _, pattern := range patterns {
		top, wild := strings.CutSuffix(pattern, "/...")
		if !wild || !build.IsLocalImport(top) {
			continue
		}
		top = filepath.Join(from, top)
		// What cannot be read hides nothing that gnaw could run.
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
