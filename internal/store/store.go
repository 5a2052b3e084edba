// Package store is the .gnaw directory: its format version, its lock, and writes that a crash cannot tear.
//
// Every file appears by a rename, so a reader needs no lock, and neither a kill nor a full disk damages what is there.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Version is the format that this gnaw writes.
const Version = 1

// DefaultName is the store's name at a module's root.
const DefaultName = ".gnaw"

// A Store is a directory of gnaw's state, which need not exist yet.
type Store struct{ Dir string }

// Open checks that dir is absent or holds a store that this gnaw can read. It writes nothing.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{Dir: dir}
	if filepath.Base(dir) != DefaultName && !Exists(dir) && holdsOtherFiles(dir) {
		// The store would hide them all from git.
		return nil, fmt.Errorf("%s holds other files and no gnaw store: give --dir a new or empty directory", dir)
	}
	text, err := os.ReadFile(s.Path("version"))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, s.Unusable(err)
	}
	switch version, err := strconv.Atoi(strings.Trim(string(text), "\ufeff \t\r\n")); {
	case err != nil || version < 1:
		return nil, fmt.Errorf("%s does not hold a format version: restore it, or choose another store with --dir", s.Path("version"))
	case version > Version:
		return nil, fmt.Errorf("%s has format %d, and this gnaw knows only %d: upgrade gnaw, or choose another store with --dir", dir, version, Version)
	}
	return s, nil
}

// Create makes the store if it is not there.
func (s *Store) Create() error {
	for _, f := range [][2]string{{".gitignore", "*\n"}, {"version", strconv.Itoa(Version) + "\n"}} {
		if _, err := os.Stat(s.Path(f[0])); err == nil {
			continue
		}
		if err := s.Write(f[0], []byte(f[1])); err != nil {
			return err
		}
	}
	return nil
}

// Path returns the path of a file in the store, whose name is separated by slashes.
func (s *Store) Path(name string) string { return filepath.Join(s.Dir, filepath.FromSlash(name)) }

// Write replaces a file, durably and all at once.
func (s *Store) Write(name string, data []byte) error {
	err := os.MkdirAll(filepath.Dir(s.Path(name)), 0o777)
	if err == nil {
		err = maybe.WriteFile(s.Path(name), data, 0o666)
	}
	return s.Unusable(err)
}

// Unusable explains an error in using the store's files, and returns nil for nil.
func (s *Store) Unusable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the store: %w: make room there and make it writable, or choose another with --dir", err)
}

// Save writes a value as JSON.
func Save[T any](s *Store, name string, value T) error {
	data, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	return s.Write(name, append(data, '\n'))
}

// Load reads a value that [Save] wrote. Its errors name the file, and one that is absent gives [fs.ErrNotExist].
func Load[T any](s *Store, name string) (T, error) {
	var value T
	data, err := os.ReadFile(s.Path(name))
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s: %w", s.Path(name), err)
	}
	return value, nil
}
