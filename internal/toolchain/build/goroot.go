package build

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/worker/goroot"
)

// seesOverlaidPackages is the first release known to take a directory that is only in an overlay for a package of the
// standard library.
const seesOverlaidPackages = "go1.26.8"

// overlayable returns a toolchain whose standard library an overlay can patch and add to. No overlay may touch the
// module cache, where downloaded toolchains live, and older ones must find the worker's directories on disk.
// Such a toolchain is reached through a tree of links in dir.
func overlayable(tool *toolchain.Tool, dir string) (*toolchain.Tool, error) {
	downloaded := strings.HasPrefix(tool.GOROOT, tool.ModCache+string(filepath.Separator))
	old := tool.AtLeast(oldestForWorker) && version.Compare(tool.Version, seesOverlaidPackages) < 0
	if !downloaded && (!old || runtime.GOOS == "windows") {
		return tool, nil
	}
	root := filepath.Join(dir, goroot.Linked)
	linked := tool.WithEnv("GOROOT="+root, "GOTOOLCHAIN=local")
	linked.GOROOT, linked.Path = root, filepath.Join(root, "bin", "go")
	if err := copyAsLinks(tool.GOROOT, linked.GOROOT, "src", "internal"); err != nil {
		return nil, err
	}
	return linked, fs.WalkDir(internal.WorkerSources, ".", func(path string, d fs.DirEntry, err error) error {
		name := filepath.Join(linked.GOROOT, "src", workerRoot, path)
		switch {
		case err != nil || strings.HasSuffix(path, "_test.go"):
			return err
		case d.IsDir():
			return os.Mkdir(name, 0o777)
		}
		return os.WriteFile(name, nil, 0o666) // The overlay fills it in.
	})
}

// tieToGOROOT makes the overlay's files of the standard library differ from one GOROOT to the next. Go's cache ignores
// where a toolchain is, but keeps their paths, which [goroot.Holds] must know. All linked ones count as one.
func (b *Builder) tieToGOROOT(overlay Overlay) {
	place := b.Tool.GOROOT
	if filepath.Base(place) == goroot.Linked {
		place = goroot.Linked
	}
	for path, code := range overlay {
		if _, standard := toolchain.Inside(b.stdPath(""), path); standard && code != nil {
			overlay[path] = fmt.Appendf(slices.Clip(code), "\n// In %q.\n", place)
		}
	}
}

// copyAsLinks copies the directory from. In the copy, the directories along path are real, and all else is a symlink.
func copyAsLinks(from, to string, path ...string) error {
	entries, err := os.ReadDir(from)
	err = errors.Join(err, os.Mkdir(to, 0o777))
	for _, e := range entries {
		source, name := filepath.Join(from, e.Name()), filepath.Join(to, e.Name())
		if len(path) > 0 && e.Name() == path[0] {
			err = errors.Join(err, copyAsLinks(source, name, path[1:]...))
		} else {
			err = errors.Join(err, os.Symlink(source, name))
		}
	}
	return err
}
