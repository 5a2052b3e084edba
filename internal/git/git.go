// Package git answers questions about the user's repository, and changes nothing in it.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// Root returns the root of the checkout that holds dir, or dir itself if none does. It needs no git command.
func Root(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	return dir
}

// Dirs reads a .git that is a file, as in a submodule or a linked work tree. It returns the directory that the file
// names, or "" if it names none, and the one that holds the history, which work trees share.
func Dirs(file string) (own, common string) {
	text, _ := os.ReadFile(file) // One that cannot be read names none.
	name, ok := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
	if !ok {
		return "", ""
	}
	own = toolchain.Abs(filepath.Dir(file), name)
	text, _ = os.ReadFile(filepath.Join(own, "commondir")) // Only a work tree has one.
	return own, toolchain.Abs(own, strings.TrimSpace(string(text)))
}

// output runs git in dir, and returns what it printed.
func output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return run(ctx, dir, nil, nil, args...)
}

// run is output with more variables, and with settings that go before the arguments.
func run(ctx context.Context, dir string, env, settings []string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	// Git otherwise refreshes the index on the side, and leaves its lock behind if it is killed.
	cmd := proc.Command(ctx, "git", slices.Concat([]string{"-c", "diff.autoRefreshIndex=false"}, settings, args)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GIT_OPTIONAL_LOCKS=0"}, env)
	out, err := cmd.Output()
	if cause, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && cause != "" {
		return nil, fmt.Errorf("git %s: %s", args[0], cause)
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}
