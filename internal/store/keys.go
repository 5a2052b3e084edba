package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	version, err := os.Stat(filepath.Join(dir, "version"))
	if err != nil || !version.Mode().IsRegular() {
		return false
	}
	// A copy may have lost its hidden files, and a run that found nothing leaves no directory.
	return slices.ContainsFunc([]string{".gitignore", "corpus", "findings", "history"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Keys returns the targets that have a stored corpus, in order.
func (s *Store) Keys() ([]target.Key, error) {
	seen := map[target.Key]bool{}
	var keys []target.Key
	err := fs.WalkDir(os.DirFS(s.Path("corpus")), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		dir := path.Dir(name)
		key := target.Key{Package: path.Dir(dir), Name: path.Base(dir)}
		if !seen[key] && key.Package != "." && strings.HasPrefix(key.Name, "Fuzz") {
			seen[key], keys = true, append(keys, key)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, s.Unusable(err)
	}
	slices.SortFunc(keys, target.Key.Compare)
	return keys, nil
}
