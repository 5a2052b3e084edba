package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// CorpusDir returns the directory of a target's stored corpus, which [corpus.ReadDir] reads.
func (s *Store) CorpusDir(key target.Key) string {
	return s.Path(path.Join("corpus", key.Package, key.Name))
}

// AddEntry adds an entry to a target's corpus, and reports whether it was new. The caller holds the lock.
func (s *Store) AddEntry(key target.Key, e corpus.Entry) (added bool, err error) {
	dir := s.CorpusDir(key)
	file := filepath.Join(dir, e.Name())
	// An empty file is what a power cut leaves of an entry, since syncing thousands of them would slow the run.
	if info, err := os.Stat(file); err == nil && info.Size() > 0 {
		return false, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return false, s.Unusable(err)
	}
	// The partial file lies outside the corpus, and its name is this target's alone.
	partial := dir + ".partial"
	if err = os.WriteFile(partial, e.Marshal(), 0o666); err == nil {
		err = os.Rename(partial, file)
	} else {
		_ = os.Remove(partial) // It may not have been made.
	}
	return err == nil, s.Unusable(err)
}

// RemoveEntry removes the file with the given name from a target's corpus. The caller holds the lock.
func (s *Store) RemoveEntry(key target.Key, name string) error {
	if err := os.Remove(filepath.Join(s.CorpusDir(key), name)); !errors.Is(err, fs.ErrNotExist) {
		return s.Unusable(err)
	}
	return nil
}

// Inputs are the files that a target starts from.
type Inputs struct {
	Seeds  []corpus.File // in testdata/fuzz
	Stored []corpus.File
}

// Inputs reads a target's files, and warns about each that is no entry.
func (s *Store) Inputs(t target.Target, warn func(string)) (in Inputs, err error) {
	if in.Seeds, err = Entries(t.SeedDir(), warn); err != nil {
		return in, err
	}
	in.Stored, err = Entries(s.CorpusDir(t.Key), warn)
	return in, s.Unusable(err)
}

// Distinct returns the seeds and then the stored files, but only the first of those with the same values.
func (in Inputs) Distinct() []corpus.File {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(in.Seeds, in.Stored), func(f corpus.File) bool {
		name := f.Entry.Name()
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// Entries reads a corpus directory, and warns once about each file in it that is no entry.
func Entries(dir string, warn func(string)) ([]corpus.File, error) {
	files, err := corpus.ReadDir(dir)
	var good []corpus.File
	for _, f := range files {
		if f.Err != nil {
			warn("skipping " + f.Err.Error())
		} else {
			good = append(good, f)
		}
	}
	return good, err
}
