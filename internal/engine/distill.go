package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

// An Outcome is how a stored entry ended.
type Outcome int

// The outcomes. Only an entry that passed has shown all the coverage that it can have.
const (
	Unfit Outcome = iota // it did not run, because the target takes other types
	Failed
	Skipped
	Passed
)

// A Contribution says what a stored entry adds to a target's seeds and to the entries that are shorter.
type Contribution struct {
	corpus.File // with no Path if the entry has yet to be stored
	Outcome     Outcome
	Covers      bool // it takes some edge first, or takes one more often
	Edges       int  // how many it takes first
}

// A Distilled is the result of running a target's seeds and stored corpus once.
type Distilled struct {
	Contributions []Contribution // of which only the last can lack a Path
	Edges         int            // that the inputs take together
	Covering      int            // inputs that added coverage, the seeds included
	Passed        int            // inputs, likewise
}

// Distill runs a job's seeds and then its stored corpus on gnaw's engine, and returns what each stored entry adds.
// The seeds and the entries with Covers set together have the coverage of all.
func Distill(ctx context.Context, job Job) (Distilled, error) {
	files := job.Corpus
	job.Limits.MaxLen = max(job.Limits.MaxLen, job.longestInput(nil))
	job.Corpus = nil
	opened, err := openGnaw(ctx, job)
	if err != nil {
		return Distilled{}, err
	}
	defer opened.Close()
	f := opened.(*gnawFuzzer)
	outcomes, err := f.runEach(ctx, files)
	if err != nil {
		return Distilled{}, err
	}

	stats, firsts := f.Stats(), f.inputs.firstEdges()
	d := Distilled{Edges: stats.Edges, Covering: stats.Corpus}
	for _, outcome := range outcomes {
		if outcome == Passed {
			d.Passed++
		}
	}
	// A target with no seeds starts from zero values, which may have taken what a stored entry would have.
	if zero := decode(f.inputs.signature, nil); firsts[zero.Name()] > 0 && len(job.Seeds) == 0 && len(files) > 0 &&
		!slices.ContainsFunc(files, func(file corpus.File) bool { return slices.Equal(file.Entry, zero) }) {
		files = append(slices.Clip(files), corpus.File{Entry: zero})
	}
	for _, file := range files {
		name := file.Entry.Name()
		edges, covers := firsts[name]
		d.Contributions = append(d.Contributions, Contribution{File: file, Outcome: outcomes[name], Covers: covers, Edges: edges})
	}
	return d, nil
}

// runEach runs the seeds and then the files that fit, the shortest first, and returns their outcomes by entry's name.
// An input that runs more than once keeps its worst outcome.
func (f *gnawFuzzer) runEach(ctx context.Context, files []corpus.File) (map[string]Outcome, error) {
	w, _, err := f.acquire(ctx) // Its Hello gives the signature and the seeds.
	if err != nil {
		return nil, err
	}
	f.release(w)
	inputs := slices.Concat(f.inputs.seeds, f.inputs.fitting(files))
	f.inputs.seeds = nil

	outcomes := map[string]Outcome{}
	record := func(e corpus.Entry, outcome Outcome) {
		if earlier, ran := outcomes[e.Name()]; !ran || outcome < earlier {
			outcomes[e.Name()] = outcome
		}
	}
	// A worker may need to run an input again to see all its coverage, and does so before it takes the next.
	// So the last is given twice.
	for _, raw := range append(inputs, inputs[len(inputs)-1]) {
		if err := f.runAlone(ctx, raw, record); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// runAlone gives an input a turn of its own, because a worker only counts the inputs that skip or fail in a known way.
func (f *gnawFuzzer) runAlone(ctx context.Context, raw []byte, record func(corpus.Entry, Outcome)) error {
	for {
		before := f.Stats()
		f.inputs.stored = [][]byte{raw}
		report, err := f.Fuzz(ctx, Turn{Time: time.Hour, Inputs: 1})
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			return err
		case len(report.Failures) == 0 && f.deaths > 0:
			return errors.New("the test binary was ended from outside, and some coverage with it: try again")
		}
		after := f.Stats()
		if len(f.inputs.stored) > 0 || after.Executions > before.Executions+1 {
			// The turn ran an earlier input again, and that may fail now.
			for _, failure := range report.Failures {
				record(failure.Input, Failed)
			}
			continue
		}
		outcome := Passed
		if len(report.Failures) > 0 {
			outcome = Failed
		} else if after.Skips > before.Skips {
			outcome = Skipped
		}
		record(decode(f.inputs.signature, raw), outcome)
		return nil
	}
}

// firstEdges returns, by each entry's name, how many edges it was the first to take.
func (c *sharedCorpus) firstEdges() map[string]int {
	firsts, seen := map[string]int{}, map[int]bool{}
	for _, r := range c.records {
		if r.Features == nil {
			continue
		}
		before := len(seen)
		for _, feature := range r.Features {
			seen[feature.Edge()] = true
		}
		firsts[decode(c.signature, r.Input).Name()] += len(seen) - before
	}
	return firsts
}
