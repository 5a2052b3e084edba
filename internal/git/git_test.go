//go:build integration

package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A checkout is a repository that no setting of the user's reaches.
type checkout struct {
	*testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	c := checkout{t, dir}
	c.git("init", "--initial-branch=main")
	return c
}

func (c checkout) git(args ...string) {
	c.Helper()
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}
	if _, err := output(c.Context(), c.dir, append(identity, args...)...); err != nil {
		c.Fatal(args, err)
	}
}

func (c checkout) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

func (c checkout) write(name, text string) {
	c.Helper()
	if err := os.MkdirAll(filepath.Dir(c.path(name)), 0o777); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(c.path(name), []byte(text), 0o666); err != nil {
		c.Fatal(err)
	}
}

func (c checkout) commit() {
	c.Helper()
	c.git("add", "--all")
	c.git("commit", "--message=change")
}

func TestChangedSince(t *testing.T) {
	const moved = "alpha\nbeta\ngamma\ndelta\nepsilon\nzeta\n"
	files := []struct {
		name, before, after string // "" for no file
		want                []int
	}{
		{"m/same.go", "a\n", "a\n", nil},
		{"m/edited.go", "a\nb\nc\nd\n", "a\nB\nc\nd\ne\nf\n", []int{2, 5, 6}},
		{"m/shorter.go", "a\nb\nc\n", "a\nc\n", nil},
		{"m/added.go", "", "new\nfile\n", []int{1, 2}},
		{"m/deleted.go", "gone\n", "", nil},
		{"m/from.go", moved, "", nil},
		{"m/to.go", "", moved + "eta\n", []int{7}},
		{"m/moved_only.go", "kept as it is\n", "", nil},
		{"m/moved only.go", "", "kept as it is\n", nil},
		{"m/crlf.go", "a\nb\n", "a\r\nb\r\n", nil},
		{"m/no_newline.go", "a\nb", "a\nB", []int{2}},
		{"m/with space.go", "a\n", "A\n", []int{1}},
		{"m/\u00e9t\u00e9 b.go", "a\n", "A\n", []int{1}},
		{"m/b/nested.go", "a\n", "A\n", []int{1}},
		{"m/headers.go", "-- x\nb\nc\n", "++ y\nb\nC\n@@ -1 +9 @@\n", []int{1, 3, 4}},
		{"m/binary.go", "a\x00\n", "b\x00\n", nil},
		{"m/notes.txt", "a\n", "A\n", nil},
		{"outside.go", "a\n", "A\n", nil},
	}
	c := newCheckout(t)
	for _, f := range files {
		if f.before != "" {
			c.write(f.name, f.before)
		}
	}
	c.write("m/uncommitted.go", "a\nb\n")
	c.write(".gitignore", "ignored.go\n")
	c.commit()
	c.git("branch", "feature")
	c.write("m/same.go", "changed on main only\n")
	c.commit()
	c.git("switch", "feature")
	want := map[string][]int{"m/uncommitted.go": {2}, "m/untracked.go": {1, 2, 3, 4, 5, 6, 7, 8, 9}, "m/ignored.go": nil}
	for _, f := range files {
		if want[f.name] = f.want; f.after == "" {
			c.git("rm", f.name)
		} else {
			c.write(f.name, f.after)
		}
	}
	c.commit()
	for _, name := range []string{"m/uncommitted.go", "m/untracked.go", "m/ignored.go"} {
		c.write(name, "a\nB\n")
	}
	for _, setting := range []string{"color.ui=always", "diff.mnemonicPrefix=true", "diff.interHunkContext=5", "diff.renames=false"} {
		name, value, _ := strings.Cut(setting, "=")
		c.git("config", name, value)
	}

	changes, err := ChangedSince(t.Context(), c.path("m"), "main")
	if err != nil {
		t.Fatal(err)
	}
	for name, lines := range want {
		var got []int
		for line := 1; line <= 9; line++ {
			if changes.HasLine(c.path(name), line) {
				got = append(got, line)
			}
		}
		if !slices.Equal(got, lines) {
			t.Errorf("%s: lines %v have changed, want %v", name, got, lines)
		}
	}
	if !changes.HasFile(c.path("m/shorter.go")) || changes.HasFile(c.path("m/same.go")) {
		t.Errorf("want a change in shorter.go and none in same.go, got %v", changes)
	}
}

func TestNoChangeIsNotEveryChange(t *testing.T) {
	c := newCheckout(t)
	c.write("a.go", "a\n")
	c.commit()
	changes, err := ChangedSince(t.Context(), c.dir, "main")
	if err != nil || changes.HasFile(c.path("a.go")) {
		t.Errorf("a clean checkout has the changes %v, %v", changes, err)
	}
	if all := Changes(nil); !all.HasFile(c.path("a.go")) || !all.HasLine(c.path("a.go"), 1) {
		t.Error("the nil value lacks a line")
	}
	for _, ref := range []string{"nowhere", "--all"} {
		if _, err := ChangedSince(t.Context(), c.dir, ref); err == nil || !strings.Contains(err.Error(), ref) {
			t.Errorf("since %s: %v, want an error that names it", ref, err)
		}
	}
}

func TestRootAndDirs(t *testing.T) {
	c := newCheckout(t)
	c.write("m/a.go", "a\n")
	c.commit()
	c.git("worktree", "add", "linked")
	c.write("sub/.git", "gitdir: ../.git/modules/sub\n")
	c.write("odd/.git", "something else\n")
	for dir, want := range map[string]string{"m": ".", ".": ".", "linked/m": "linked"} {
		if got := Root(c.path(dir)); got != c.path(want) {
			t.Errorf("Root(%s) = %s, want %s", dir, got, c.path(want))
		}
	}
	for file, want := range map[string][2]string{
		"linked/.git": {c.path(".git/worktrees/linked"), c.path(".git")},
		"sub/.git":    {c.path(".git/modules/sub"), c.path(".git/modules/sub")},
		"odd/.git":    {},
	} {
		if own, common := Dirs(c.path(file)); [2]string{own, common} != want {
			t.Errorf("Dirs(%s) = %q, %q, want %q", file, own, common, want)
		}
	}
}
