package campaign

import (
	"context"
	"path/filepath"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// unaffectedShare is what is left to a target that seems to reach no change. It may still do so by reflection.
const unaffectedShare = 0.03

// A Focus turns a campaign to a change. Its functions may be nil.
type Focus struct {
	Lines git.Changes
	// Reaching reports which targets can reach the change.
	Reaching func(context.Context, []target.Target) (map[target.Key]bool, error)
	// IsNew reports whether the change brought a finding. Only those count.
	IsNew func(context.Context, target.Target, finding.Finding) bool
}

// Lines are some lines of a file, which is named from the module's root.
type Lines struct {
	File  string `json:"file"`
	Lines []int  `json:"lines"`
}

// markUnaffected notes the targets that cannot reach the change.
func (c *campaign) markUnaffected(ctx context.Context, targets []target.Target) {
	if c.Focus == nil || c.Focus.Reaching == nil {
		return
	}
	reaching, err := c.Focus.Reaching(ctx, targets)
	if err != nil {
		c.observer.Warn("all targets get their usual time: " + err.Error())
		return
	}
	for _, r := range c.runs {
		r.Unaffected = !reaching[r.Key]
	}
}

func (f *Focus) changedLines() (lines []wire.Lines) {
	if f == nil {
		return nil
	}
	for path, ranges := range f.Lines {
		for _, r := range ranges {
			lines = append(lines, wire.Lines{File: filepath.ToSlash(path), First: r.First, Last: r.First + max(0, r.Count-1)})
		}
	}
	return lines
}

// judge says of a finding whether the change brought it, if there is one.
func (r *run) judge(ctx context.Context, f *finding.Finding) {
	if focus := r.c.Focus; focus != nil && focus.IsNew != nil {
		introduced := focus.IsNew(ctx, r.target, *f)
		f.Introduced = &introduced
	}
}
