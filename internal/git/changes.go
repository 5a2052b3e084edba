package git

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// Changes holds the new and changed lines of each Go file, by absolute path. In the nil value, every line has changed.
type Changes map[string][]lineRange

type lineRange struct{ first, count int }

// HasFile reports whether a file has changed, if only by losing lines.
func (c Changes) HasFile(path string) bool { return c == nil || c[path] != nil }

// HasLine reports whether a line of a file is new or has changed.
func (c Changes) HasLine(path string, line int) bool {
	return c == nil || slices.ContainsFunc(c[path], func(r lineRange) bool { return r.first <= line && line-r.first < r.count })
}

// ChangedSince returns what a pull request against ref would show below dir, with the uncommitted and untracked files too.
func ChangedSince(ctx context.Context, dir, ref string) (Changes, error) {
	base, err := output(ctx, dir, "merge-base", "--end-of-options", ref, "HEAD")
	if err != nil {
		return nil, err
	}
	// Each flag overrides a setting that would change the output. With a space for +, no added line looks like a header.
	patch, err := output(ctx, dir, "diff", "--unified=0", "--inter-hunk-context=0", "--relative", "--no-prefix", "--no-color",
		"--no-ext-diff", "--no-textconv", "--find-renames", "--ignore-space-at-eol", "--output-indicator-new= ",
		strings.TrimSpace(string(base)), "--", "*.go")
	if err != nil {
		return nil, err
	}
	files, err := diff.ParseMultiFileDiff(patch)
	if err != nil {
		return nil, fmt.Errorf("reading git diff: %w", err)
	}
	c := Changes{}
	for _, f := range files {
		for _, h := range f.Hunks {
			path := filepath.Join(dir, f.NewName)
			c[path] = append(c[path], lineRange{int(h.NewStartLine), int(h.NewLines)})
		}
	}
	untracked, err := output(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard", "--", "*.go")
	for name := range strings.SplitSeq(string(untracked), "\x00") {
		c[filepath.Join(dir, name)] = []lineRange{{1, math.MaxInt}}
	}
	return c, err
}
