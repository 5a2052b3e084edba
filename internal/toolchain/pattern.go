package toolchain

import (
	"path/filepath"
	"slices"
)

// Patterns returns the patterns that the user gave, or ./... for none. Outside any module of a workspace the go command
// refuses ./..., so there it stands for the modules below.
func (t *Tool) Patterns(given []string) []string {
	if len(given) > 0 && !slices.Equal(given, []string{"./..."}) {
		return given
	}
	var below []string
	for _, dir := range t.Modules {
		if rel, inside := Inside(t.Dir, dir); inside {
			below = append(below, "./"+rel+"/...")
		}
	}
	if len(below) == 0 || t.inModule {
		return []string{"./..."}
	}
	return below
}

// AllPackages returns patterns for all the packages whose state is stored under Root, whatever the working directory.
func (t *Tool) AllPackages() []string {
	if t.inModule {
		return []string{filepath.Join(t.Root, "...")}
	}
	return t.OtherModules() // Root is that of the go.work, and no module's.
}

// OtherModules returns patterns for the modules of the go.work besides the one at Root.
func (t *Tool) OtherModules() (patterns []string) {
	for _, dir := range t.Modules {
		if dir != t.Root {
			patterns = append(patterns, filepath.Join(dir, "..."))
		}
	}
	return patterns
}
