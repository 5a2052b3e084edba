package toolchain

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// flagWord matches one flag in GOFLAGS, which may be quoted as a whole.
var flagWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// flag returns the last value that GOFLAGS gives the named flag.
func (t *Tool) flag(name string) (value string) {
	for _, m := range flagWord.FindAllStringSubmatch(t.Flags, -1) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(m[1]+m[2]+m[3], "-"), name+"="); ok {
			value = v
		}
	}
	return value
}

// readOverlay reads the file that -overlay names in GOFLAGS, if any. Its paths start at the working directory.
func (t *Tool) readOverlay() error {
	path := t.flag("overlay")
	if path == "" {
		return nil
	}
	var overlay struct{ Replace map[string]string }
	data, err := os.ReadFile(Abs(t.Dir, path))
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	if err != nil {
		return fmt.Errorf("the -overlay in GOFLAGS: %w", err)
	}
	t.Overlay = map[string]string{}
	for from, to := range overlay.Replace {
		if to != "" {
			to = Abs(t.Dir, to)
		}
		t.Overlay[Abs(t.Dir, from)] = to
	}
	return nil
}

// ReadFile returns a source file as the go command reads it, which is through the user's overlay.
func (t *Tool) ReadFile(path string) ([]byte, error) {
	switch replacement, replaced := t.Overlay[filepath.Clean(path)]; {
	case !replaced:
		return os.ReadFile(path)
	case replacement == "":
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	default:
		return os.ReadFile(replacement)
	}
}

// GoFiles returns the paths of the Go files that the go command sees in a directory, whatever their build constraints.
func (t *Tool) GoFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if _, replaced := t.Overlay[path]; !replaced && !e.IsDir() {
			paths = append(paths, path)
		}
	}
	for path, replacement := range t.Overlay {
		if filepath.Dir(path) == dir && replacement != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		name := filepath.Base(path)
		return filepath.Ext(name) != ".go" || name[0] == '.' || name[0] == '_'
	}), err
}
