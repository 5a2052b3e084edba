package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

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
