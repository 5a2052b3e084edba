package finding

import (
	"context"
	"math"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// Map order and scheduling vary, so one run shows neither that an input passes nor that it always fails. It gets
// usualRuns, or as many as fit into usualTime, but at least leastRuns.
const (
	leastRuns = 3
	usualRuns = 20
	usualTime = 2 * time.Second

	// An input that is known to fail only now and then gets the runs in which it would fail this often, so that it
	// passes them all by chance once in 20,000 times.
	expectedFailures = 10
	mostRuns         = 1000
)

// A trial is a series of runs of one input.
type trial struct {
	least, most int
	runs        int // so far
}

// trial returns as many runs as it takes to say that the finding's input passes.
func (f Finding) trial() *trial {
	switch {
	case f.Status != Failing && f.Status != Unconfirmed:
		return &trial{least: 1, most: 1} // That has been shown before.
	case f.Sign()&wire.Pumped != 0:
		return &trial{least: 1, most: 1} // It takes seconds, and does not depend on chance.
	case f.Schedule != nil && f.Sign() == 0:
		return &trial{least: 1, most: leastRuns} // Each is a search of thousands.
	case f.FailureRate > 0:
		return &trial{least: f.RunsToFail(), most: f.RunsToFail()}
	case f.Detector().Slow:
		return &trial{least: 1, most: usualRuns} // An input that is merely slow is not worth waiting for again.
	}
	return &trial{least: leastRuns, most: usualRuns}
}

// RunsToFail returns in how many runs the finding's input all but surely fails, while its bug is there.
func (f Finding) RunsToFail() int {
	if f.FailureRate == 0 {
		return leastRuns
	}
	return max(usualRuns, int(min(mostRuns, math.Ceil(expectedFailures/f.FailureRate))))
}

// until runs an input of a finding's until done accepts an outcome or the trial is over, and returns the last outcome.
func (t *trial) until(ctx context.Context, f *Finding, runner *replay.Runner, input corpus.Entry, done func(replay.Outcome) bool) (replay.Outcome, error) {
	for began := time.Now(); ; {
		outcome, err := f.run(ctx, runner, input)
		t.runs++
		if err != nil || done(outcome) || t.runs >= t.most || t.runs >= t.least && time.Since(began) > usualTime {
			return outcome, err
		}
	}
}

// failed notes that the input failed in so many of its runs.
func (f *Finding) failed(failures, runs int) {
	if rate := float64(failures) / float64(runs); rate < 1 && (f.FailureRate == 0 || rate < f.FailureRate) {
		f.FailureRate = rate
	}
}
