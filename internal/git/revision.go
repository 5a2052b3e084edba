package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Commit is one revision.
type Commit struct {
	Hash    string
	Parents []string
	Subject string
	Date    string // as 2006-01-02
}

// ErrShallow says how to get the history that a shallow clone lacks.
var ErrShallow = errors.New("this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`")

// Base returns the commit at which HEAD's history parts from that of ref, which is ref itself if HEAD descends from it.
func Base(ctx context.Context, dir, ref string) (string, error) {
	if _, err := line(ctx, dir, "rev-parse", "HEAD"); err != nil {
		return "", fmt.Errorf("comparing with %s needs a git repository with a commit: %w", ref, err)
	}
	commit, unknown := line(ctx, dir, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	base, err := line(ctx, dir, "merge-base", "--end-of-options", commit, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case IsShallow(ctx, dir):
		return "", fmt.Errorf("git cannot find where HEAD parts from %q, and %w", ref, ErrShallow)
	case unknown != nil:
		return "", fmt.Errorf("git knows no commit %q: check its spelling, or `git fetch` it; a remote's branch is named as in origin/main", ref)
	}
	return "", fmt.Errorf("%q and HEAD have no history in common", ref)
}

// IsShallow reports whether the repository lacks the older part of its history.
func IsShallow(ctx context.Context, dir string) bool {
	answer, _ := line(ctx, dir, "rev-parse", "--is-shallow-repository") // What is no repository is not shallow.
	return answer == "true"
}

// History returns a commit and its first parents, the newest first. If without is not "", they end before its history.
func History(ctx context.Context, dir, commit, without string) (commits []Commit, err error) {
	args := []string{"rev-list", "--first-parent", "--format=%P%x00%as%x00%s", commit}
	if without != "" {
		args = append(args, "^"+without)
	}
	out, err := output(ctx, dir, append(args, "--")...)
	for lines := strings.Split(string(out), "\n"); len(lines) >= 2; lines = lines[2:] {
		if fields := strings.SplitN(lines[1], "\x00", 3); len(fields) == 3 {
			commits = append(commits, Commit{strings.TrimPrefix(lines[0], "commit "), strings.Fields(fields[0]), fields[2], fields[1]})
		}
	}
	return commits, err
}

// Export writes the files of a commit into a new directory, with those of the submodules that are checked out.
// It uses an index of its own, so that nothing in the repository changes, however it ends.
func Export(ctx context.Context, root, commit, into string) error {
	if err := os.MkdirAll(into, 0o777); err != nil {
		return err
	}
	index := filepath.Join(into, ".gnaw-index")
	defer os.Remove(index)
	git := func(args ...string) ([]byte, error) {
		// The first two settings would write beside the real index, and the last would leave files out.
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.sparseCheckout=false"}
		return run(ctx, root, []string{"GIT_INDEX_FILE=" + index}, settings, args...)
	}
	if _, err := git("read-tree", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	if _, err := git("checkout-index", "--all", "--prefix="+filepath.ToSlash(into)+"/"); err != nil {
		return err
	}
	entries, err := git("ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(string(entries), "\x00") {
		const submoduleMode = "160000 "
		about, path, _ := strings.Cut(entry, "\t")
		if hash, ok := strings.CutPrefix(about, submoduleMode); ok && Root(filepath.Join(root, path)) != root {
			// One that lacks the commit stays empty, and a build that needs it says so.
			_ = Export(ctx, filepath.Join(root, path), strings.Fields(hash)[0], filepath.Join(into, path))
		}
	}
	return err
}

func line(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := output(ctx, dir, args...)
	return strings.TrimSpace(string(out)), err
}
