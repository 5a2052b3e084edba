package treecopy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

const (
	// maxLinks is how many links a path may pass, as on Linux. More make a loop.
	maxLinks = 40

	// A directory that was not asked for, such as the target of a link, is copied only up to this size.
	// It may be a whole disk.
	smallEntries = 5000
	smallBytes   = 100 << 20
)

// Add adds a file, or a directory with all that it holds. A path that does not exist adds nothing.
func (c *Copy) Add(path string) {
	if n := c.find(path); n != nil {
		c.fill(n)
	}
}

// A Request is a path that a program has asked for.
type Request struct {
	Path string
	Read bool // it wanted the contents, and not only to know what is there
}

// Supply adds what a request needs, and reports whether the copy lacked any of it. Of a large directory above those
// that were added, such as the user's home, it adds no more.
func (c *Copy) Supply(r Request) bool {
	before := c.added
	if n := c.find(r.Path); n != nil && r.Read && !n.whole && (!n.holdsWhole() || small(n.original)) {
		c.fill(n)
	}
	return c.added > before
}

func (n *node) holdsWhole() bool {
	for _, child := range n.children {
		if child.whole || child.holdsWhole() {
			return true
		}
	}
	return false
}

// Holds reports whether a path is, or would lie in, a directory that was added.
func (c *Copy) Holds(path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	n := c.tree
	for _, name := range elements(path) {
		if n = n.children[name]; n == nil || n.whole {
			break
		}
	}
	return n != nil && n.whole
}

// find returns the node to which a path leads, or nil. It adds the directories and links on the way.
func (c *Copy) find(path string) *node {
	links := 0
	var walk func(path string) *node
	walk = func(path string) *node {
		n := c.tree
		for _, name := range elements(path) {
			if n = c.entry(n, name); n != nil && n.target != "" {
				if links++; links > maxLinks {
					return nil
				}
				n = walk(n.target)
			}
			if n == nil {
				return nil
			}
		}
		return n
	}
	return walk(path)
}

// entry returns the node for one name in dir, which it adds if need be. It is nil for what cannot be copied: a file
// that is missing, a socket or a device.
func (c *Copy) entry(dir *node, name string) *node {
	if n := dir.children[name]; n != nil || !dir.mode.IsDir() {
		return n
	}
	original, _ := c.Original(filepath.Join(dir.path, name))
	info, err := os.Lstat(original)
	if err != nil || special(info) {
		return nil
	}
	c.added++
	n := dir.put(name, &node{original: original, mode: info.Mode(), modified: info.ModTime()})
	switch info.Mode().Type() {
	case fs.ModeDir:
		n.children = map[string]*node{}
	case fs.ModeSymlink:
		c.redirect(n)
	}
	return n
}

func special(info fs.FileInfo) bool { return info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 }

// redirect makes a link lead to the copy of its target, even of one that does not exist: a write would create it.
func (c *Copy) redirect(n *node) {
	text, _ := os.Readlink(n.original) // If it has just gone, the link leads to its own directory.
	target := toolchain.Abs(filepath.Dir(n.original), text)
	if info, err := os.Stat(target); err == nil && special(info) {
		n.link = target // such as /dev/null
		return
	}
	n.target, n.link = target, c.Path(target)
	if text != "" && toolchain.Abs(filepath.Dir(n.path), text) == n.link {
		n.link = text
	}
}

// fill adds all that a directory holds, and what its links lead to.
func (c *Copy) fill(dir *node) {
	if dir.whole || !dir.mode.IsDir() || dir.original == "" {
		return
	}
	dir.whole = true
	entries, _ := os.ReadDir(dir.original) // Tests cannot read it either.
	for _, e := range entries {
		if path := filepath.Join(dir.original, e.Name()); slices.Contains(c.omitted, path) || isCopy(path) {
			continue
		}
		switch n := c.entry(dir, e.Name()); {
		case n == nil:
		case n.target != "":
			if c.Holds(n.target) || small(n.target) {
				c.Add(n.target)
			}
		case e.Name() == ".git":
			c.addGit(n)
		default:
			c.fill(n)
		}
	}
}

func small(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return true // There is nothing.
	}
	entries, bytes := 0, int64(0)
	within := func() bool { return entries <= smallEntries && bytes <= smallBytes }
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error { // The function returns no error.
		if entries++; err == nil {
			bytes += info.Size()
		}
		if !within() {
			return fs.SkipAll
		}
		return nil
	})
	return within()
}
