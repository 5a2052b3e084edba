package treecopy

import (
	"os"
	"path/filepath"

	"github.com/gnaw-fuzz/gnaw/internal/git"
)

// addGit adds a .git, so that git works in the copy and changes only the copy.
func (c *Copy) addGit(n *node) {
	if n.mode.IsDir() {
		c.addGitDir(n)
		return
	}
	own, common := git.Dirs(n.original)
	if own == "" {
		return
	}
	n.original, n.content = "", []byte("gitdir: "+c.Path(own)+"\n")
	if n := c.find(common); n != nil && n.mode.IsDir() {
		c.addGitDir(n)
	}
}

// addGitDir leaves out the history, which is often larger than all the rest. Git reads it from the original as an
// alternate, to which it never writes.
func (c *Copy) addGitDir(dir *node) {
	if dir.whole {
		return
	}
	if _, err := os.Stat(filepath.Join(dir.original, "HEAD")); err == nil {
		objects := filepath.Join(dir.original, "objects")
		alternates := &node{mode: 0o644, modified: dir.modified, content: []byte(objects + "\n")}
		dir.put("objects", newDir()).put("info", newDir()).put("alternates", alternates)
		c.omitted = append(c.omitted, filepath.Join(dir.original, "lfs"))
		if modules := c.entry(dir, "modules"); modules != nil && modules.mode.IsDir() {
			c.addGitDir(modules)
		}
	} else {
		// Those of submodules lie at any depth below modules.
		entries, _ := os.ReadDir(dir.original) // As in fill.
		for _, e := range entries {
			if n := c.entry(dir, e.Name()); n != nil && n.mode.IsDir() {
				c.addGitDir(n)
			}
		}
	}
	c.fill(dir)
}
