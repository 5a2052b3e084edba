//go:build unix

package treecopy

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// shell runs a script in dir, and returns its output.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp runs a script in a new directory, and copies the folder repo that it makes there.
func setUp(t *testing.T, script string) (dir string, c *Copy) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, removeAll(dir)) })
	t.Setenv("TMPDIR", t.TempDir())
	shell(t, dir, script)
	c, err = New(filepath.Join(dir, "repo", "omitted"))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	c.Add(filepath.Join(dir, "repo"))
	must(t, c.Restore())
	return dir, c
}

// list describes all that lies under dir.
func list(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path) // A directory has none.
			files[strings.TrimPrefix(path, dir)] = fmt.Sprintf("%v %q", info.Mode(), content)
		}
		return err
	}))
	return files
}

func same(t *testing.T, what string, want, got map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestDamageStaysInTheCopyAndIsUndone(t *testing.T) {
	const files = `mkdir -p repo/a/b repo/empty repo/sealed common
		echo one >repo/a/b/f; echo two >repo/twin; touch -r repo/a/b/f repo/twin; echo three >common/f
		echo run >repo/tool; chmod 755 repo/tool; echo x >repo/sealed/f; chmod 555 repo/sealed
		ln -s a/b/f repo/near; ln -s "$PWD/repo/a" repo/absolute; ln -s ../common repo/outside; ln -s loop repo/loop
		ln -s "$PWD/nothing" repo/dangling; ln -s "../../../../../../../../../../../../../../..$PWD/common/f" repo/climbing
		ln -s /dev/null repo/device`
	for _, damage := range []string{
		"echo new >a/b/f", "cp -p twin a/b/f", "rm a/b/f", "rm -r a", "chmod 600 tool", "chmod 0 a/b", "mv a z",
		"mkdir -p empty/x/y; chmod 0 empty/x", "chmod 755 sealed; rm sealed/f", "rm twin; mkdir twin", "rm -r a; echo >a",
		"echo new >near", "rm absolute/b/f", "echo new >outside/f", "echo new >dangling", "echo new >climbing",
		"echo new >../beside", "ln -sf twin near", "chmod -R u+w .; cd ..; rm -r repo",
		"rm -r a; ln -s ORIGINAL/common a",
	} {
		t.Run(damage, func(t *testing.T) {
			dir, c := setUp(t, files)
			want := list(t, dir)
			same(t, "the new copy", list(t, dir+"/repo"), list(t, c.Path(dir+"/repo")))
			fresh := list(t, c.Path(dir))
			damage = strings.Replace(damage, "ORIGINAL", dir, 1)

			shell(t, c.Path(dir+"/repo"), damage)
			must(t, c.RestoreAll())
			same(t, "after RestoreAll", fresh, list(t, c.Path(dir)))
			if !c.Missed() {
				t.Error("the first change is not reported as missed")
			}

			shell(t, c.Path(dir+"/repo"), damage)
			must(t, c.Restore())
			same(t, "after Restore, the second time", fresh, list(t, c.Path(dir)))
			must(t, c.RestoreAll())
			if c.Missed() {
				t.Error("the second change is reported as missed")
			}
			same(t, "the originals", want, list(t, dir))
		})
	}
}

func TestTempDirAndProgram(t *testing.T) {
	dir, c := setUp(t, "mkdir repo; echo 'echo hello' >tool")
	program := c.Program(dir + "/tool")
	for range 2 {
		must(t, c.Restore())
		script := fmt.Sprintf("%[1]s; ls; ls $(dirname %[1]s); touch left %[1]s.log; echo >%[1]s", program)
		if got := shell(t, c.TempDir(), script); got != "hello\ntool\n" {
			t.Errorf("got %q, want the program to run, alone in its directory and with no temporary file left", got)
		}
	}
}

func TestReplace(t *testing.T) {
	dir, c := setUp(t, "mkdir -p repo/omitted; echo old >repo/f")
	repo := c.Path(dir + "/repo")
	must(t, c.Replace(map[string][]byte{dir + "/repo/f": []byte("new\n"), dir + "/repo/x/y/g": []byte("added\n")}))
	shell(t, repo, "rm -r f x")
	must(t, c.RestoreAll())
	if got := shell(t, repo, "cat f x/y/g"); got != "new\nadded\n" {
		t.Errorf("the replaced files hold %q", got)
	}
	must(t, c.Replace(nil))
	if got := shell(t, repo, "ls; cat f"); got != "f\nold\n" {
		t.Errorf("with nothing replaced, got %q", got)
	}
}

func TestSupply(t *testing.T) {
	dir, c := setUp(t, fmt.Sprintf(`mkdir repo seen read; touch seen/f read/f unasked
		dd if=/dev/null of=large bs=1 seek=%d; ln -s ../large repo/link`, smallBytes+1))
	for _, tt := range []struct {
		Request
		added bool
	}{
		{Request{dir + "/seen", false}, true},
		{Request{dir + "/read", true}, true},
		{Request{dir + "/read/f", true}, false},
		{Request{dir + "/missing", true}, false},
		{Request{dir, true}, false},
	} {
		if got := c.Supply(tt.Request); got != tt.added {
			t.Errorf("Supply(%v) = %v", tt.Request, got)
		}
	}
	must(t, c.Restore())
	if got, want := shell(t, c.Path(dir), "find * | sort"), "read\nread/f\nrepo\nrepo/link\nseen\n"; got != want {
		t.Errorf("the copy holds %q, want %q", got, want)
	}
	if !c.Supply(Request{dir + "/repo/link", true}) {
		t.Error("the large end of a link is not supplied when it is asked for")
	}
}

func TestOnlyAbandonedCopiesAreRemoved(t *testing.T) {
	_, inUse := setUp(t, "mkdir repo")
	shell(t, os.TempDir(), "mkdir -p gnaw-copy-1/mine gnaw-copy-2/files/left; touch gnaw-copy-2/lock")
	c, err := New()
	must(t, err)
	defer c.Close()
	if got := shell(t, os.TempDir(), "ls -d */files */mine"); filepath.Base(c.Dir) != "gnaw-copy-2" ||
		got != filepath.Base(inUse.Dir)+"/files\ngnaw-copy-1/mine\n" {
		t.Errorf("the new copy is %s, beside %q", c.Dir, got)
	}
}
