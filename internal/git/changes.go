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
type Changes map[string][]LineRange

// A LineRange is Count lines from First on. Without any, lines have been removed after First.
type LineRange struct{ First, Count int }

// HasFile reports whether a file has changed, if only by losing lines.
func (c Changes) HasFile(path string) bool { return c == nil || c[path] != nil }

// HasLine reports whether a line of a file is new or has changed.
func (c Changes) HasLine(path string, line int) bool {
	return c == nil || slices.ContainsFunc(c[path], func(r LineRange) bool { return r.First <= line && line-r.First < r.Count })
}

// HasAny reports whether a file has changed between two lines, if only by losing some.
func (c Changes) HasAny(path string, first, last int) bool {
	return c == nil || slices.ContainsFunc(c[path], func(r LineRange) bool { return r.First <= last && first-r.First < max(1, r.Count) })
}

// ChangedSince returns what a pull request against ref would show below dir, with the uncommitted and untracked files too.
func ChangedSince(ctx context.Context, dir, ref string) (Changes, error) {
	base, err := Base(ctx, dir, ref)
	if err != nil {
		return nil, err
	}
	// Each flag overrides a setting that would change the output. With a space for +, no added line looks like a header.
	patch, err := output(ctx, dir, "diff", "--unified=0", "--inter-hunk-context=0", "--relative", "--no-prefix", "--no-color",
		"--no-ext-diff", "--no-textconv", "--find-renames", "--ignore-space-at-eol", "--output-indicator-new= ",
		base, "--", "*.go")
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
			c[path] = append(c[path], LineRange{int(h.NewStartLine), int(h.NewLines)})
		}
	}
	untracked, err := output(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard", "--", "*.go")
	for name := range strings.SplitSeq(string(untracked), "\x00") {
		c[filepath.Join(dir, name)] = []LineRange{{1, math.MaxInt}}
	}
	return c, err
}
