package curate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Curator works on the corpora of a module's targets, under the conditions that the user gave.
type Curator struct {
	Workspace  *workspace.Workspace
	Conditions finding.Conditions
	Warn       func(string)
}

// distill runs the target's seeds and stored corpus, unless nothing is stored.
func (c Curator) distill(ctx context.Context, t target.Target) (engine.Job, []engine.Worth, error) {
	job, err := engine.NewJob(c.Workspace, t, c.Conditions.Limits, c.Warn)
	if err != nil || len(job.Corpus) == 0 {
		return job, nil, err
	}
	job.Args = c.Conditions.Args
	worths, err := engine.Distill(ctx, job)
	return job, worths, err
}

// Prune removes the stored entries that add no coverage to the seeds and to shorter entries. Of those that fail, it
// keeps the shortest for each place. The workspace must be open for writing.
func (c Curator) Prune(ctx context.Context, t target.Target) (Change, error) {
	job, worths, err := c.distill(ctx, t)
	change := Change{Key: t.Key, Before: len(job.Corpus), After: len(job.Corpus)}
	if err != nil {
		return change, err
	}
	kept, failing := map[string]bool{}, 0
	// What is to be stored comes last, and must be there before anything goes.
	for _, w := range slices.Backward(worths) {
		name := w.Entry.Name()
		switch {
		case w.Path == "":
			_, err = c.Workspace.Store.AddEntry(t.Key, w.Entry)
			change.After++
		case kept[name] || !w.Covers && !w.Fails:
			err = c.Workspace.Store.RemoveEntry(t.Key, filepath.Base(w.Path))
			change.After--
		case w.Fails:
			failing++
			change.Note = fmt.Sprintf("kept %d that fail: `gnaw run` says why", failing)
		}
		if kept[name] = true; err != nil {
			break
		}
	}
	return change, err
}
