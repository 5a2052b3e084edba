package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
)

// A baseline is the run of all a target's seeds and stored inputs that comes before another tool may fuzz it. Those
// tools stop when time is up or an input fails, and libFuzzer cuts long inputs short, so none can say that all ran.
type baseline struct {
	once sync.Once
	err  error
}

// ensure calls run on the first turn, while other turns wait. Only that turn gets the failures.
func (b *baseline) ensure(run func() ([]Failure, error)) (failures []Failure, err error) {
	b.once.Do(func() { failures, b.err = run() })
	return failures, b.err
}

// runPlain runs inputs as `go test` would, to the end of the target's cleanups and its TestMain.
// With added, it runs the values of f.Add too.
func (j Job) runPlain(ctx context.Context, inputs []corpus.Entry, added bool) (replay.Tally, error) {
	runner, err := replay.New(ctx, j.Workspace, j.Target, j.Conditions)
	if err != nil {
		return replay.Tally{}, err
	}
	defer runner.Close()
	var tally replay.Tally
	if added {
		err = runner.RunSeeds(ctx, &tally)
	}
	if err == nil {
		err = runner.RunAll(ctx, inputs, &tally)
	}
	return tally, err
}

func failuresOf(tally replay.Tally) []Failure {
	var failures []Failure
	for _, f := range tally.Failed {
		failures = append(failures, Failure{Input: f.Input, Count: 1, Result: f.Result, Doubtful: f.Hurried})
	}
	return failures
}

// files returns the job's seed files and stored inputs.
func (j Job) files() []corpus.File { return slices.Concat(j.Seeds, j.Corpus) }
