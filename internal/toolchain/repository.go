package toolchain

import (
	"os"
	"path/filepath"
)

// Repository returns the root of the git checkout that holds the module, or else the module's own.
func (t *Tool) Repository() string {
	for dir := t.Root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return t.Root
}
