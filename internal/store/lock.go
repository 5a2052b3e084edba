package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock makes this process the only one that changes the corpus and the findings, or says which process is.
// The system releases the lock when the process ends, however it ends.
func (s *Store) Lock(command string) (unlock func() error, err error) {
	if err := s.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(s.Path("lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, s.Unusable(err)
	} else if !locked {
		holder, _ := os.ReadFile(s.Path("holder")) // The message is of use without it too.
		return nil, fmt.Errorf("%s is in use by %s: wait for it, or choose another store with --dir", s.Dir, holder)
	}
	holder := fmt.Sprintf("`gnaw %s` (process %d, since %s)", command, os.Getpid(), time.Now().Format(time.DateTime))
	if err := s.Write("holder", []byte(holder)); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() error { return errors.Join(os.Remove(s.Path("holder")), lock.Unlock()) }, nil
}

// Scratch makes a directory for this process's binaries and other temporary files.
// It also removes those of processes that were killed before they could.
func (s *Store) Scratch() (dir string, remove func() error, err error) {
	if err := s.Create(); err != nil {
		return "", nil, err
	}
	parent := s.Path("tmp")
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", nil, s.Unusable(err)
	}
	// No process sweeps between another's making its directory and locking it.
	sweeping := flock.New(filepath.Join(parent, "lock"))
	if err := sweeping.Lock(); err != nil {
		return "", nil, s.Unusable(err)
	}
	defer sweeping.Close()
	removeAbandoned(parent)

	if dir, err = os.MkdirTemp(parent, ""); err != nil {
		return "", nil, s.Unusable(err)
	}
	inUse := flock.New(filepath.Join(dir, "lock"))
	return dir, func() error { return errors.Join(inUse.Unlock(), os.RemoveAll(dir)) }, s.Unusable(inUse.Lock())
}

// removeAbandoned removes the scratch directories that no process holds, and nothing else.
// It does what it can: all that is left takes only space.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, e := range entries {
		if !isScratch(parent, e) {
			continue
		}
		inUse := flock.New(filepath.Join(parent, e.Name(), "lock"))
		if free, _ := inUse.TryLock(); free {
			_ = inUse.Unlock()
			_ = os.RemoveAll(filepath.Join(parent, e.Name()))
		}
	}
}
