package engine

import (
	"context"
	"sync"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
)

// external is the common part of the fuzzers that drive another tool: Go's engine, libFuzzer and go-fuzz.
type external struct {
	Job
	baseline    sync.Once
	baselineErr error

	mu    sync.Mutex
	stats Stats
}

// ensureBaseline calls run on the first turn, while other turns wait. Only that turn gets the failures.
//
// The baseline runs all seeds and stored inputs before the tool may fuzz. The tools stop when time is up or an input
// fails, and libFuzzer cuts long inputs short, so none of them can say that all ran.
func (e *external) ensureBaseline(run func() ([]finding.Sighting, error)) (failures []finding.Sighting, err error) {
	e.baseline.Do(func() { failures, e.baselineErr = run() })
	return failures, e.baselineErr
}

// runPlain runs inputs as `go test` would, to the end of the target's cleanups and its TestMain. With added, it runs
// the values of f.Add too. It counts the inputs that fail as executions, since the tool will never get them.
func (e *external) runPlain(ctx context.Context, inputs []corpus.Entry, added bool) (failures []finding.Sighting, tally replay.Tally, err error) {
	runner, err := replay.New(ctx, e.Workspace, e.Target, e.Conditions)
	if err != nil {
		return nil, tally, err
	}
	defer runner.Close()
	if added {
		err = runner.RunSeeds(ctx, &tally)
	}
	if err == nil {
		err = runner.RunAll(ctx, inputs, &tally)
	}
	for _, f := range tally.Failed {
		failures = append(failures, finding.Sighting{Input: f.Input, Count: 1, Result: f.Result, Doubtful: f.Hurried})
	}
	e.update(func(s *Stats) {
		s.Executions, s.Failed = s.Executions+uint64(len(failures)), s.Failed+uint64(len(failures))
	})
	return failures, tally, err
}

// update calls change with mu held.
func (e *external) update(change func(*Stats)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.stats)
}

func (e *external) count(executions uint64) { e.update(func(s *Stats) { s.Executions += executions }) }
