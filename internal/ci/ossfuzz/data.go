package ossfuzz

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// dataRoot is the directory beside the binaries in which each target runs, under its package's import path.
const dataRoot = "gnaw-data"

// copyData gives the target a directory in the output that stands for its package's, and returns its relative path.
// It holds the testdata of the package and of the directories above it, and whatever else the user has named.
func (b *builder) copyData(t target.Target) (string, error) {
	runDir := path.Join(dataRoot, t.Package)
	if err := os.MkdirAll(filepath.Join(b.Out, runDir), 0o777); err != nil {
		return "", err
	}
	sources := slices.Clone(b.Data)
	for dir := t.Dir; len(dir) >= len(t.ModuleDir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		sources = append(sources, filepath.Join(dir, "testdata"))
	}
	for _, source := range sources {
		inside, ok := toolchain.Inside(t.ModuleDir, source)
		if !ok {
			return "", fmt.Errorf("--data %s lies outside the module", source)
		}
		if !b.copied[source] {
			b.copied[source] = true
			if err := b.copyTree(source, filepath.Join(b.Out, dataRoot, modulePath(t), inside), nil); err != nil {
				return "", err
			}
		}
	}
	return runDir, nil
}

// copyTree follows links, whose ends will be gone, except one that leads back to a directory above it.
// It makes no file executable, because ClusterFuzzLite would take that for a fuzzer.
func (b *builder) copyTree(from, to string, above []fs.FileInfo) error {
	info, err := os.Stat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, data, 0o666))
	case !info.IsDir() || from == b.Out || from == b.ws.Store.Dir:
		return nil
	case slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	entries, err := os.ReadDir(from)
	err = errors.Join(err, os.MkdirAll(to, 0o777))
	for _, e := range entries {
		err = errors.Join(err, b.copyTree(filepath.Join(from, e.Name()), filepath.Join(to, e.Name()), append(above, info)))
	}
	return err
}
