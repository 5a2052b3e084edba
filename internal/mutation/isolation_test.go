//go:build unix

package mutation

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// contents returns the files under dir, other than gnaw's own.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == ".gnaw" {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path) // A directory has none.
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestMutantsSeeTheFilesAndHarmNone(t *testing.T) {
	top := extract(t, "files.txtar")
	module := filepath.Join(top, "svc")
	goMod, err := os.ReadFile(filepath.Join(module, "go.mod"))
	if err == nil {
		err = os.WriteFile(filepath.Join(module, "go.mod"), bytes.ReplaceAll(goMod, []byte("$TOP"), []byte(top)), 0o666)
	}
	if err == nil {
		err = os.Symlink(filepath.Join(top, "linked"), filepath.Join(module, "write", "link"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PROJECT", module)
	before := contents(t, top)
	checkVerdicts(t, mutateIn(t, module, Options{Workers: 2}), 0)
	if diff := cmp.Diff(before, contents(t, top)); diff != "" {
		t.Errorf("the user's files (-before +after):\n%s", diff)
	}
}

func TestSignalsFromOutsideKillNoMutant(t *testing.T) {
	t.Setenv("SENT", t.TempDir())
	checkVerdicts(t, mutateIn(t, extract(t, "signals.txtar"), Options{Workers: 1}), 0)
}
