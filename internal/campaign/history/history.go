// Package history remembers how each target's fuzzing went, in a bounded space, and judges whether more would help.
package history

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// These bound a target's record.
const (
	maxRuns    = 30 // a month of nights
	maxSamples = 64 // of the last run: about one for every five pixels of its plot
	oldSamples = 8  // of each run before it
)

// A Record is one target's history. Its JSON form is stored data.
type Record struct {
	target.Key
	Runs []Run `json:"runs"` // the oldest first
}

// A Run is a target's part in one `gnaw run`.
type Run struct {
	Started time.Time `json:"started"`
	Auto    bool      `json:"auto,omitempty"` // the target was generated for it
	Engine  string    `json:"engine"`
	Sample            // at its end
	// LastGrowth is the Seconds at which the run last took an edge that it had not taken before.
	LastGrowth float64           `json:"last_growth"`
	Error      string            `json:"error,omitempty"`
	Conditions target.Conditions `json:"conditions"`
	Samples    []Sample          `json:"samples"`
}

// A Sample is a run's totals after some seconds of fuzzing.
type Sample struct {
	Seconds float64 `json:"seconds"`
	engine.Stats
}

// coverage returns the edges, or the size of the corpus for an engine that counts none.
func (s Sample) coverage() int { return cmp.Or(s.Edges, s.Corpus) }

// Last returns the latest run, which is zero if there is none.
func (r Record) Last() Run {
	if len(r.Runs) == 0 {
		return Run{}
	}
	return r.Runs[len(r.Runs)-1]
}

// fuzzed returns the runs that got as far as an input.
func (r Record) fuzzed() []Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Executions == 0 })
}

// SecondsSinceGrowth returns the seconds of fuzzing since the last new coverage, which may span several runs.
func (r Record) SecondsSinceGrowth() (seconds float64) {
	runs := r.fuzzed()
	for i, run := range slices.Backward(runs) {
		// A run that ends where the one before it did has only gone over its corpus again.
		if i == 0 || run.Engine != runs[i-1].Engine || run.coverage() != runs[i-1].coverage() {
			return seconds + run.Seconds - run.LastGrowth
		}
		seconds += run.Seconds
	}
	return seconds
}

// Stalled reports whether the later half of the last run brought no new coverage.
func (r Record) Stalled() bool {
	last := r.Last()
	return last.Executions > 0 && campaign.Status{Seconds: last.Seconds, LastGrowth: last.Seconds - r.SecondsSinceGrowth()}.Stalled()
}

// Growing reports whether the last run fuzzed the target, and it has not stalled.
func (r Record) Growing() bool { return r.Last().Executions > 0 && !r.Stalled() }

// MostlySkips reports whether the target skipped more than half of its last run's inputs.
func (r Record) MostlySkips() bool { return r.Last().Skips > r.Last().Executions/2 }

// Timeline returns the samples of all runs, with time and inputs counted from the start of the first.
func (r Record) Timeline() []Sample {
	var line []Sample
	var before Sample
	for _, run := range r.fuzzed() {
		for _, s := range append(slices.Clip(run.Samples), run.Sample) {
			s.Seconds, s.Executions, s.Skips = s.Seconds+before.Seconds, s.Executions+before.Executions, s.Skips+before.Skips
			line = append(line, s)
		}
		before = line[len(line)-1]
	}
	return line
}

// with returns the record with more runs. Of two copies of one run it keeps the one that goes further.
func (r Record) with(runs ...Run) Record {
	runs = slices.Concat(r.Runs, runs)
	slices.SortFunc(runs, func(a, b Run) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(b.Seconds, a.Seconds),
			cmp.Compare(b.Executions, a.Executions), cmp.Compare(b.Error, a.Error))
	})
	runs = slices.CompactFunc(runs, func(a, b Run) bool { return a.Started.Equal(b.Started) })
	r.Runs = runs[max(0, len(runs)-maxRuns):]
	for i := range len(r.Runs) - 1 {
		r.Runs[i].Samples = thin(r.Runs[i].Samples, oldSamples)
	}
	return r
}

// thin drops samples until there are at most n. It keeps the first and the last, and drops those whose neighbours are
// closest in time, so that the rest spread evenly.
func thin(samples []Sample, n int) []Sample {
	samples = slices.Clone(samples)
	for len(samples) > n {
		gap := func(i int) float64 { return samples[i+1].Seconds - samples[i-1].Seconds }
		closest := len(samples) - 2
		for i := closest - 1; i > 0; i-- {
			if gap(i) < gap(closest) {
				closest = i
			}
		}
		samples = slices.Delete(samples, closest, closest+1)
	}
	return samples
}

const dirName = "history"

func fileName(key target.Key) string { return path.Join(dirName, key.Package, key.Name+".json") }

// Load returns the records in a store, ordered by key. It warns about a file that it cannot read, and goes on.
func Load(s *store.Store, warn func(string)) ([]Record, error) {
	var records []Record
	err := fs.WalkDir(os.DirFS(s.Dir), dirName, func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() || !strings.HasPrefix(d.Name(), "Fuzz") || path.Ext(name) != ".json" {
			return err
		}
		switch r, err := store.Load[Record](s, name); {
		case err != nil:
			warn("skipping " + err.Error())
		case fileName(r.Key) != name || len(r.Runs) == 0:
			warn("skipping " + s.Path(name) + ": it holds no history of that target")
		default:
			records = append(records, r)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	slices.SortFunc(records, func(a, b Record) int { return a.Compare(b.Key) })
	return records, s.Unusable(err)
}

// Merge adds one store's history to another's, whose lock the caller holds. The order of merges does not matter.
func Merge(into, from *store.Store, warn func(string)) error {
	records, err := Load(from, warn)
	for _, r := range records {
		_, failed := add(into, r.Key, r.Runs...)
		err = cmp.Or(err, failed)
	}
	return err
}

// Of returns a target's record. One that is damaged is not worth stopping for, and has no runs.
func Of(s *store.Store, key target.Key) Record {
	r, err := store.Load[Record](s, fileName(key))
	if err != nil {
		r = Record{}
	}
	r.Key = key
	return r
}

// add stores more runs of a target, and returns its whole record even if that cannot be written.
func add(s *store.Store, key target.Key, runs ...Run) (Record, error) {
	r := Of(s, key).with(runs...)
	return r, store.Save(s, fileName(key), r)
}
