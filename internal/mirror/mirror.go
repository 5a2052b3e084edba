// Package mirror makes a stand-in for a target's directory, in which its test binary sees the same files as at home
// but a seed corpus of gnaw's choosing. What `go test` writes there never reaches the user's tree.
package mirror

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A Mirror is a tree of links to a module.
type Mirror struct {
	Dir     string // stands for the package's directory
	SeedDir string // its testdata/fuzz/<Target>, which starts empty
	Scratch string // an empty directory outside the mirrored tree
	top     string
}

// New makes a mirror under parent. It covers the package's directory and those above it up to the module's root,
// so that a path such as ../testdata still opens.
func New(parent string, t target.Target) (*Mirror, error) {
	seeds, err := filepath.Rel(t.ModuleDir, t.SeedDir())
	if err != nil {
		return nil, err
	}
	top, err := os.MkdirTemp(parent, "mirror-")
	if err != nil {
		return nil, err
	}
	root := filepath.Join(top, "tree", filepath.Base(t.ModuleDir))
	m := &Mirror{SeedDir: filepath.Join(root, seeds), Scratch: filepath.Join(top, "scratch"), top: top}
	m.Dir = filepath.Join(m.SeedDir, "..", "..", "..")
	if err := errors.Join(os.MkdirAll(m.SeedDir, 0o777), os.Mkdir(m.Scratch, 0o777)); err != nil {
		return nil, err
	}
	from, to := t.ModuleDir, root
	for step := range strings.SplitSeq(seeds, string(filepath.Separator)) {
		if err := link(from, to, step, filepath.Base(from) == "testdata"); err != nil {
			return nil, err
		}
		from, to = filepath.Join(from, step), filepath.Join(to, step)
	}
	return m, nil
}

// Close removes the mirror.
func (m *Mirror) Close() error { return os.RemoveAll(m.top) }

// link fills the directory to with links to all that from holds, except for one name.
func link(from, to, except string, inTestdata bool) error {
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, e := range entries {
		source, name := filepath.Join(from, e.Name()), filepath.Join(to, e.Name())
		switch {
		case e.Name() == except:
		case e.IsDir() && (inTestdata || e.Name() == "testdata"):
			// Tests walk their data, and a walk does not follow a link to a directory.
			err = errors.Join(os.Mkdir(name, 0o777), link(source, name, "", true))
		default:
			err = os.Symlink(source, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
