package corpora

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// leastEdges is the share of a run's edges that a corpus must still take to be pruned. It leaves room for the edges
// that depend on timing or on earlier inputs.
const leastEdges = 0.8

// An Editor works on the corpora of a module's targets, under the conditions that the user gave.
type Editor struct {
	Workspace  *workspace.Workspace
	Conditions target.Conditions
	Warn       func(string)
}

// distill runs the target's seeds and stored corpus, unless nothing is stored. It is an error if no input passes.
func (c Editor) distill(ctx context.Context, t target.Target) (engine.Job, engine.Distilled, error) {
	job, err := engine.NewJob(c.Workspace, t, c.Conditions, c.Warn)
	if err != nil || len(job.Corpus) == 0 {
		return job, engine.Distilled{}, err
	}
	d, err := engine.Distill(ctx, job)
	if err == nil && d.Passed == 0 {
		err = errors.New("no input passes, so nothing was changed: it has " + notPassed(d.Contributions))
	}
	return job, d, err
}

// Prune removes the stored entries that pass and add no coverage to the seeds and to shorter entries. What the others
// would cover is unknown, so they stay. The workspace must be open for writing.
func (c Editor) Prune(ctx context.Context, t target.Target) (Change, error) {
	job, d, err := c.distill(ctx, t)
	change := Change{Key: t.Key, Before: len(job.Corpus), After: len(job.Corpus)}
	if err != nil || len(job.Corpus) == 0 {
		return change, err
	}
	if doubt := doubt(d, history.Of(c.Workspace.Store, t.Key)); doubt != "" {
		change.Note = doubt + ", as when a target lacks a flag, a tag or a service"
		return change, nil
	}
	if others := notPassed(d.Contributions); others != "" {
		change.Note = "kept " + others
	}
	var redundant []string
	seen := map[string]bool{}
	for _, file := range d.Contributions {
		name := file.Entry.Name()
		if file.Path != "" && (seen[name] || file.Outcome == engine.Passed && !file.Covers) {
			redundant = append(redundant, filepath.Base(file.Path))
		}
		seen[name] = true
	}
	// An entry that has yet to be stored may be why the others are redundant, so it is there before they go.
	if last := d.Contributions[len(d.Contributions)-1]; last.Path == "" && len(redundant) > 0 {
		if _, err := c.Workspace.Store.AddEntry(t.Key, last.Entry); err != nil {
			return change, err
		}
		change.After++
	}
	for _, name := range redundant {
		if err := c.Workspace.Store.RemoveEntry(t.Key, name); err != nil {
			return change, err
		}
		change.After--
	}
	return change, nil
}

// doubt says why the coverage just measured may not be what the corpus can reach, or returns "". A target that
// returns early passes every input, and only its coverage shows that it did not get far.
func doubt(d engine.Distilled, record history.Record) string {
	most := 0
	for _, run := range record.Runs {
		if run.Engine == engine.Gnaw.Name { // Each engine counts edges in its own way.
			most = max(most, run.Edges)
		}
	}
	switch {
	case float64(d.Edges) < leastEdges*float64(most):
		return fmt.Sprintf("the inputs take %d edges where a recent run took %d", d.Edges, most)
	case most == 0 && d.Covering == 1 && d.Passed > 1:
		return "the inputs all take the same path"
	}
	return ""
}

// notPassed counts the stored entries that did not pass, as in "2 that fail, 1 that skip".
func notPassed(contributions []engine.Contribution) string {
	counts := map[engine.Outcome]int{}
	for _, file := range contributions {
		if file.Path != "" {
			counts[file.Outcome]++
		}
	}
	var parts []string
	add := func(outcome engine.Outcome, format string) {
		if n := counts[outcome]; n > 0 {
			parts = append(parts, fmt.Sprintf(format, n))
		}
	}
	add(engine.Failed, "%d that fail (`gnaw run` says why)")
	add(engine.Skipped, "%d that skip")
	add(engine.Unfit, "%d that no longer fit its arguments")
	return strings.Join(parts, ", ")
}
