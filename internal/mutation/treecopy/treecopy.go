// Package treecopy keeps a private copy of the user's files, for code that may damage them, and undoes the damage.
//
// A copy is made of real files and directories, and its links lead to copies too. It holds the whole path of each
// original below one directory, so that any relative path leads to the same place in both.
//
// It holds the git repository or else the module, with ignored files but without .gnaw or Go's caches, and the modules
// of go.work and of replace directives. Git reads its history from the original. Any other relative path, and a link's
// target with over 5,000 files or 100 MiB, is copied once a test asks for it with no mutant on. That is learnt from
// Go's log of the files that tests open, or from a failure that names the path.
//
// After each process, the directories in which tests have changed something before are restored. All the others are
// checked in a twentieth of the time, and if one has changed, the mutants since the last check are tried again.
package treecopy

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Copy describes what a directory should hold. Changes to the description reach the disk with the next
// [Copy.Restore]. It is not safe for concurrent use.
type Copy struct {
	// Dir is private to this copy. The caller may keep files of its own in it.
	Dir string

	top             *node // holds the next three
	tree, temp, bin *node
	omitted         []string
	added           int      // how many originals are described
	undo            []func() // of the last Replace
	missed          bool
	release         func() error
}

// A node is one file, link or directory of a copy.
type node struct {
	path     string // in the copy
	original string // empty if it has none
	mode     fs.FileMode
	modified time.Time
	content  []byte // of a file with no original
	link     string // the text of a link in the copy
	target   string // the original to which a link leads

	parent   *node
	children map[string]*node
	whole    bool // a directory has all its original's entries, not only those that lead somewhere
	watched  bool // [Copy.Restore] looks at this directory, and so at all above it

	stamp stamp // when it was written; zero while it is still to be
}

// New returns an empty copy in the system's temporary directory. The omitted paths are left out of any directory that
// is added.
func New(omitted ...string) (*Copy, error) {
	dir, release, err := claimDir()
	if err != nil {
		return nil, err
	}
	c := &Copy{Dir: dir, release: release, top: newDir()}
	c.top.path = filepath.Join(dir, topName)
	c.tree, c.temp, c.bin = c.top.put("tree", newDir()), c.top.put("tmp", newDir()), c.top.put("bin", newDir())
	c.temp.watch()
	c.bin.watch()
	for _, path := range omitted {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			c.omitted = append(c.omitted, resolved)
		}
	}
	return c, nil
}

// Close removes the copy.
func (c *Copy) Close() error { return c.release() }

// Path returns where an absolute path lies in the copy.
func (c *Copy) Path(original string) string {
	return filepath.Join(c.tree.path, filepath.Join(elements(original)...))
}

// Original is the inverse of [Copy.Path]. It reports false for a path outside the copy.
func (c *Copy) Original(path string) (string, bool) {
	rest, ok := strings.CutPrefix(path, c.tree.path+separator)
	if filepath.VolumeName(path) == "" {
		return separator + rest, ok
	}
	drive, rest, _ := strings.Cut(rest, separator)
	return drive + ":" + separator + rest, ok
}

const separator = string(filepath.Separator)

// elements splits an absolute path. A drive of Windows is the first element, without its colon.
func elements(path string) []string {
	path = filepath.Clean(path)
	volume := filepath.VolumeName(path)
	path = strings.TrimSuffix(volume, ":") + path[len(volume):]
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}

// TempDir returns a directory of the copy that is empty after each [Copy.Restore].
func (c *Copy) TempDir() string { return c.temp.path }

// Program makes an executable the only file in a directory of the copy, and returns its path there.
func (c *Copy) Program(original string) string {
	name := filepath.Base(original)
	if n := c.bin.children[name]; n == nil || n.original != original {
		clear(c.bin.children)
		c.bin.put(name, &node{original: original, mode: 0o755, modified: time.Now()})
	}
	return c.bin.children[name].path
}

// Replace gives files other contents than their originals, or adds them, in place of those of the call before.
// It ends with a [Copy.Restore].
func (c *Copy) Replace(files map[string][]byte) error {
	// Once a directory is to be written again, nothing shows whether it had been changed.
	if err := c.RestoreAll(); err != nil {
		return err
	}
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
	c.undo = nil
	for path, content := range files {
		c.substitute(path, &node{mode: 0o644, modified: time.Now(), content: content})
	}
	return c.Restore()
}

// substitute puts n at a path until the next [Copy.Replace], with any directories that it needs.
func (c *Copy) substitute(path string, n *node) *node {
	dir := c.find(filepath.Dir(path))
	if dir == nil {
		dir = c.substitute(filepath.Dir(path), newDir())
	}
	name := filepath.Base(path)
	old := dir.children[name]
	c.undo = append(c.undo, func() {
		delete(dir.children, name)
		dir.outdate()
		if old != nil {
			dir.put(name, old)
		}
	})
	return dir.put(name, n)
}

func newDir() *node {
	return &node{mode: fs.ModeDir | 0o755, modified: time.Now(), children: map[string]*node{}}
}

// put makes child an entry of a directory, and returns it.
func (n *node) put(name string, child *node) *node {
	child.parent, child.path = n, filepath.Join(n.path, name)
	n.children[name] = child
	child.outdate()
	return child
}

// outdate marks n and the directories above it, so that the next [Copy.Restore] writes it.
func (n *node) outdate() {
	for ; n != nil; n = n.parent {
		n.stamp = stamp{}
	}
}

func (n *node) watch() {
	for ; n != nil; n = n.parent {
		n.watched = true
	}
}
