package treecopy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	dirPrefix = "gnaw-copy-"
	lockName  = "lock"
	topName   = "files"
)

// claimDir makes the directory of a new copy. It takes the lowest free number rather than a random one, because the go
// command's cache serves a later run only if the sources have the same paths.
func claimDir() (dir string, release func() error, err error) {
	temp, err := tempDir()
	if err != nil {
		return "", nil, err
	}
	for i := 0; ; i++ {
		dir = filepath.Join(temp, fmt.Sprint(dirPrefix, i))
		removeIfAbandoned(dir)
		if err := os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", nil, err
		}
		lock := flock.New(filepath.Join(dir, lockName))
		if err := lock.Lock(); err != nil {
			return "", nil, errors.Join(err, removeAll(dir))
		}
		return dir, func() error {
			// Without its top, the directory cannot be taken for abandoned while the rest is removed.
			return errors.Join(removeAll(filepath.Join(dir, topName)), lock.Unlock(), removeAll(dir))
		}, nil
	}
}

// tempDir returns the system's temporary directory as a process in it would name it.
func tempDir() (string, error) {
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// removeIfAbandoned removes the copy of a process that was killed. A copy has a top only while its owner holds the lock.
func removeIfAbandoned(dir string) {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))
	hasTop := func() bool {
		_, err := os.Lstat(filepath.Join(dir, topName))
		return err == nil
	}
	if free, _ := lock.TryLock(); free {
		defer lock.Close()
		if hasTop() {
			_ = removeAll(dir) // If that fails, the next number is used.
		}
	}
}

// isCopy reports whether a path is the directory of a copy, as it can be when the user's tree holds TMPDIR.
func isCopy(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), dirPrefix) {
		return false
	}
	temp, _ := tempDir() // New has found it.
	return filepath.Dir(path) == temp
}
