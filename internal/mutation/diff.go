package mutation

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// changes holds the changed lines of each file, by absolute path. In the nil value, every line has changed.
type changes map[string][]lineRange

type lineRange struct{ first, count int }

func (c changes) has(path string, line int) bool {
	return c == nil || slices.ContainsFunc(c[path], func(r lineRange) bool { return r.first <= line && line-r.first < r.count })
}

func (c changes) touch(p toolchain.Package) bool {
	return c == nil || slices.ContainsFunc(slices.Concat(p.GoFiles, p.CgoFiles), func(name string) bool {
		return c[filepath.Join(p.Dir, name)] != nil
	})
}

// changedSince returns what a pull request against ref would show, with the uncommitted and untracked files too.
func changedSince(ctx context.Context, root, ref string) (changes, error) {
	git := func(args ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := proc.Command(ctx, "git", args...)
		cmd.Dir, cmd.Stderr = root, &stderr
		out, err := cmd.Output()
		if cause, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && cause != "" {
			return "", fmt.Errorf("--diff %s: git %s: %s", ref, args[0], cause)
		} else if err != nil {
			return "", fmt.Errorf("--diff %s: git %s: %w; a shallow clone may lack the history", ref, args[0], err)
		}
		return string(out), nil
	}
	base, err := git("merge-base", "--end-of-options", ref, "HEAD")
	if err != nil {
		return nil, err
	}
	// Each flag overrides a setting that would change the output. With > for +, no added line looks like a header.
	diff, err := git("diff", "--unified=0", "--inter-hunk-context=0", "--relative", "--no-prefix", "--no-color",
		"--no-ext-diff", "--no-textconv", "--find-renames", "--ignore-space-at-eol", "--output-indicator-new=>",
		strings.TrimSpace(base), "--", "*.go")
	if err != nil {
		return nil, err
	}
	untracked, err := git("ls-files", "-z", "--others", "--exclude-standard", "--", "*.go")
	if err != nil {
		return nil, err
	}
	c := parseDiff(root, diff)
	for name := range strings.SplitSeq(untracked, "\x00") {
		c[filepath.Join(root, name)] = []lineRange{{1, math.MaxInt}}
	}
	return c, nil
}

var hunkHeader = regexp.MustCompile(`^target.Conditions -\S+ \+(\d+)(?:,(\d+))? target.Conditions`)

func parseDiff(root, diff string) changes {
	c := changes{}
	path := ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			name = strings.TrimRight(name, "\t\n")
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			path = filepath.Join(root, name)
		} else if hunk := hunkHeader.FindStringSubmatch(line); hunk != nil {
			r := lineRange{count: 1}
			r.first, _ = strconv.Atoi(hunk[1]) // Both are all digits.
			if hunk[2] != "" {
				r.count, _ = strconv.Atoi(hunk[2])
			}
			c[path] = append(c[path], r)
		}
	}
	return c
}
