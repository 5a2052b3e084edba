//go:build unix && integration

package treecopy

import "testing"

func TestGitChangesOnlyTheCopy(t *testing.T) {
	const commit = "echo one >f; git add f; git commit -qm first"
	for name, script := range map[string]string{
		"a clone":            "git init -q repo; cd repo; " + commit,
		"a second work tree": "git init -q main; cd main; " + commit + "; git worktree add -q ../repo",
	} {
		t.Run(name, func(t *testing.T) {
			dir, c := setUp(t, script)
			want := list(t, dir)
			got := shell(t, c.Path(dir+"/repo"), `git status --short; git rev-parse --show-toplevel
				git count-objects | cut -d, -f1; echo two >f; git commit -qam second; git log --format=%s`)
			if want := c.Path(dir+"/repo") + "\n0 objects\nsecond\nfirst\n"; got != want {
				t.Errorf("git said %q, want %q", got, want)
			}
			same(t, "the originals", want, list(t, dir))
		})
	}
}
