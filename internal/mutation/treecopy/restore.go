package treecopy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Restore undoes the changes in those directories in which any has been found before. Its cost does not grow with the
// copy, but it can miss a change, which only [Copy.RestoreAll] then shows.
func (c *Copy) Restore() error { return c.restore(c.top, false) }

// RestoreAll undoes all changes. It looks at every file.
func (c *Copy) RestoreAll() error { return c.restore(c.top, true) }

// Missed reports whether a change has been found, since the last call, in a directory that [Copy.Restore] did not look
// at. Whatever ran in that time may have seen it. Each directory causes this at most once.
func (c *Copy) Missed() bool {
	missed := c.missed
	c.missed = false
	return missed
}

// restore works from the top down, so that it never follows a link that has taken a directory's place.
func (c *Copy) restore(dir *node, all bool) error {
	if !dir.intact() {
		if dir.written() && !dir.watched {
			c.missed = true
			dir.watch()
		}
		if err := dir.repair(); err != nil {
			return fmt.Errorf("copying your files to the temporary directory: %w", err)
		}
	}
	for _, n := range dir.children {
		if n.mode.IsDir() && (all || n.watched || !n.written()) {
			if err := c.restore(n, all); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *node) written() bool { return n.stamp != stamp{} }

func (n *node) unchanged() bool { return n.written() && n.stamp == stampOf(n.path) }

// intact reports whether a directory and the files directly in it are as they were written.
func (n *node) intact() bool {
	if !n.unchanged() {
		return false
	}
	for _, child := range n.children {
		if !child.mode.IsDir() && !child.unchanged() {
			return false
		}
	}
	return true
}

// repair makes a directory intact. Any directory that it has to make in it is left empty, to be written.
func (n *node) repair() error {
	if err := errors.Join(n.makeDir(), os.Chmod(n.path, 0o700)); err != nil {
		return err
	}
	entries, err := os.ReadDir(n.path)
	for _, e := range entries {
		if child := n.children[e.Name()]; child == nil || !child.mode.IsDir() && !child.unchanged() {
			err = errors.Join(err, removeAll(filepath.Join(n.path, e.Name())))
		}
	}
	for _, child := range n.children {
		switch {
		case err != nil:
		case child.mode.IsDir():
			err = child.makeDir()
		case !child.unchanged():
			err = child.write()
		}
	}
	if err != nil {
		return err
	}
	// The clocks of file systems are coarse. A change must give the directory another time, however soon it comes.
	modified := time.Now().Add(-2 * time.Second)
	if n.modified.Before(modified) {
		modified = n.modified
	}
	return n.finish(n.mode|0o500, modified)
}

func (n *node) makeDir() error {
	if info, err := os.Lstat(n.path); err == nil && info.IsDir() {
		return nil
	}
	n.stamp = stamp{}
	if err := removeAll(n.path); err != nil {
		return err
	}
	return os.Mkdir(n.path, 0o700)
}

// write creates a file or a link where there is none.
func (n *node) write() error {
	if n.link != "" {
		err := os.Symlink(n.link, n.path)
		n.stamp = stampOf(n.path)
		return err
	}
	if n.mode&0o111 != 0 {
		// A child that is forked meanwhile would hold the file open for writing, and it could not be executed.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	file, err := os.OpenFile(n.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	mode := n.mode
	if err = n.writeContent(file); errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		mode, err = 0, nil // Like its original, it cannot be read.
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return n.finish(mode, n.modified)
}

func (n *node) writeContent(file *os.File) error {
	if n.original == "" {
		_, err := file.Write(n.content)
		return err
	}
	original, err := os.Open(n.original)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err == nil {
		// Some files of the system have no size and no end.
		_, err = io.Copy(file, io.LimitReader(original, info.Size()))
	}
	return err
}

func (n *node) finish(mode fs.FileMode, modified time.Time) error {
	err := errors.Join(os.Chtimes(n.path, time.Time{}, modified), os.Chmod(n.path, mode.Perm()))
	n.stamp = stampOf(n.path)
	return err
}

// removeAll is [os.RemoveAll] for directories that may be read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error { // The second try says what is left.
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
