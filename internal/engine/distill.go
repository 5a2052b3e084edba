package engine

import (
	"context"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

// A Worth says what a stored entry adds to a target's seeds and to the entries that are shorter.
type Worth struct {
	corpus.File      // with no Path if the entry has yet to be stored
	Covers      bool // it takes some edge first, or takes one more often
	Edges       int  // how many it takes first
	Fails       bool // it is the shortest that fails in its way
}

// Distill runs a job's seeds and then its stored corpus on gnaw's engine, and returns what each stored entry is worth.
// The seeds and the entries that cover have all the coverage of the whole.
func Distill(ctx context.Context, job Job) ([]Worth, error) {
	for _, file := range slices.Concat(job.Seeds, job.Corpus) {
		job.Limits.MaxLen = max(job.Limits.MaxLen, len(file.Entry.Raw()))
	}
	opened, err := openGnaw(ctx, job)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	f := opened.(*gnawFuzzer)

	fails := map[string]bool{}
	// The last turn finds nothing queued, and lets the worker run again an input whose coverage it has not all seen.
	for queued := 1; ; queued = len(f.ledger.seeds) + len(f.ledger.stored) {
		report, err := f.Fuzz(ctx, Turn{Time: time.Hour, Inputs: uint64(max(queued, 1))})
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			return nil, err
		}
		for _, failure := range report.Failures {
			fails[failure.Input.Name()] = true
		}
		if queued == 0 {
			break
		}
	}

	firsts := f.ledger.firstEdges()
	files := job.Corpus
	// A target with no seeds starts from zero values, which may have taken what a stored entry would have.
	if zero := decode(f.ledger.signature, nil); firsts[zero.Name()] > 0 && len(job.Seeds) == 0 && len(files) > 0 &&
		!slices.ContainsFunc(files, func(file corpus.File) bool { return slices.Equal(file.Entry, zero) }) {
		files = append(slices.Clip(files), corpus.File{Entry: zero})
	}
	worths := make([]Worth, len(files))
	for i, file := range files {
		name := file.Entry.Name()
		edges, covers := firsts[name]
		worths[i] = Worth{File: file, Covers: covers, Edges: edges, Fails: fails[name]}
	}
	return worths, nil
}

// firstEdges returns, by each entry's name, how many edges it was the first to take.
func (l *ledger) firstEdges() map[string]int {
	firsts, seen := map[string]int{}, map[int]bool{}
	for _, r := range l.records {
		if r.Features == nil {
			continue
		}
		before := len(seen)
		for _, feature := range r.Features {
			seen[feature.Edge()] = true
		}
		firsts[decode(l.signature, r.Input).Name()] += len(seen) - before
	}
	return firsts
}
