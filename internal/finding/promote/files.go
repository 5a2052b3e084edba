package promote

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// goFiles holds the contents of the Go files in a package's directory by path, whatever their build constraints.
type goFiles map[string][]byte

func readGoFiles(tool *toolchain.Tool, dir string) (goFiles, error) {
	paths, err := tool.GoFiles(dir)
	if err != nil {
		return nil, err
	}
	f := goFiles{}
	for _, path := range paths {
		if f[path], err = tool.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// mentions reports whether a word occurs in any file.
func (f goFiles) mentions(word string) bool {
	whole := regexp.MustCompile(regexp.QuoteMeta(word) + `\b`)
	return slices.ContainsFunc(slices.Collect(maps.Values(f)), whole.Match)
}

// testOf finds the test of a finding: one with the ID in its comment or body, or else the first in a file that has the
// ID in its name. Tests that users have committed depend on this. The name is "" if that file has no test left.
func (f goFiles) testOf(id string) (path, name string, ok bool) {
	for _, file := range slices.Sorted(maps.Keys(f)) {
		named := strings.Contains(filepath.Base(file), id)
		if !strings.HasSuffix(file, "_test.go") || !named && !bytes.Contains(f[file], []byte(id)) {
			continue
		}
		first, marked := findTests(f[file], id)
		if marked != "" {
			return file, marked, true
		}
		if named {
			path, name, ok = file, first, true
		}
	}
	return path, name, ok
}

// findTests returns the name of a file's first test, and of the first that holds the given text.
func findTests(src []byte, text string) (first, marked string) {
	// A file that is being edited is read as far as it parses.
	file, _ := gosrc.Parse("", src)
	for _, fn := range slices.Backward(file.Funcs()) {
		if fn.Recv != nil || !strings.HasPrefix(fn.Name.Name, "Test") {
			continue
		}
		first = fn.Name.Name
		if strings.Contains(fn.Doc.Text()+file.Text(fn), text) {
			marked = fn.Name.Name
		}
	}
	return first, marked
}

// earlierEntry returns the path of the seed that has the finding's ID in its name or holds its input, or "".
func (p *promotion) earlierEntry() string {
	files, _ := corpus.ReadDir(p.target.SeedDir()) // What keeps it from being read is reported when it is written.
	for _, file := range files {
		if strings.Contains(filepath.Base(file.Path), p.finding.ID) || p.finding.Repeat == nil && slices.Equal(file.Entry, p.finding.Input) {
			return file.Path
		}
	}
	return ""
}

// create writes a new file, whole or not at all.
func create(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists: move it, and promote again", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o666)
}
