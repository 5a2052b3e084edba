package corpora

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Export adds to the target's testdata/fuzz the stored entries that take edges that its seeds do not, those that take
// most first, until it holds the given number of files. No entry that fails is among them.
func (c Editor) Export(ctx context.Context, t target.Target, most int) (Change, error) {
	job, d, err := c.distill(ctx, t)
	change := Change{Key: t.Key, Before: len(job.Seeds), After: len(job.Seeds), Dir: t.SeedDir()}
	if err != nil {
		return change, err
	}
	known := map[string]bool{}
	for _, seed := range job.Seeds {
		known[seed.Entry.Name()] = true
	}
	slices.SortStableFunc(d.Contributions, func(a, b engine.Contribution) int { return cmp.Compare(b.Edges, a.Edges) })
	var notes []string
	left := 0
	for _, file := range d.Contributions {
		switch name := file.Entry.Name(); {
		case file.Edges == 0 || file.Outcome == engine.Failed || known[name]:
		case change.After >= most:
			left++
		default:
			if _, err := corpus.Write(t.SeedDir(), file.Entry); err != nil {
				return change, err
			}
			known[name] = true
			change.After++
		}
	}
	if left > 0 {
		notes = append(notes, fmt.Sprintf("%d more would add coverage: raise --max", left))
	}
	if others := notPassed(d.Contributions); others != "" {
		notes = append(notes, "the store has "+others)
	}
	change.Note = strings.Join(notes, "; ")
	return change, nil
}

// ExportRaw writes the target's seed files and its stored entries as raw files, into a directory under parent that has
// the name of its libFuzzer binary.
func (c Editor) ExportRaw(t target.Target, parent string) (Change, error) {
	change := Change{Key: t.Key, Dir: filepath.Join(parent, ossfuzz.Name(t))}
	contents, err := c.Workspace.Store.Inputs(t, c.Warn)
	inputs := ossfuzz.RawInputs{}
	for _, f := range contents.Distinct() {
		inputs.Add(f.Entry.Raw())
	}
	if err != nil || len(inputs) == 0 {
		return change, err
	}
	change.After = len(inputs)
	return change, inputs.Write(change.Dir)
}
