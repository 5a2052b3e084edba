package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

const (
	// BatchSize is how many inputs share a process. One that ends it takes the others' verdicts along, so they run again.
	BatchSize = 2000
	// shortTimeout is what an input gets once another has hung. Many may hang alike, each for the whole timeout.
	shortTimeout = time.Second
)

// A Tally says how some inputs ended.
type Tally struct {
	Passed, Skipped int
	Unfit           int // did not run, because the target takes other types
	Failed          []Failed

	hung bool
}

// A Failed is an input that failed beside others in one process.
type Failed struct {
	Input   corpus.Entry
	Result  *proc.Result // nil unless it ended the process
	Hurried bool         // it was called a hang before its timeout
}

// RunSeeds runs the values of f.Add, and adds them to the tally.
func (r *Runner) RunSeeds(ctx context.Context, tally *Tally) error {
	b, err := r.Process(ctx, nil, testrun.SeedPrefix)
	switch {
	case err != nil:
		return err
	case b.Started == 0 && b.TimedOut:
		return r.setupError(b)
	case b.Started == 0:
		return nil // With no input to mark it, a failure could be the set-up's or a cleanup's.
	case b.Code == 0 && b.Verdicts[b.Current] != "":
		for i := range b.Started {
			tally.count(b.Verdicts[fmt.Sprint(testrun.SeedPrefix, i)], nil)
		}
		return nil
	case b.Verdicts[b.Current] != "" && !b.AnyInput(testrun.Fail):
		return testrun.TeardownError(b.Result)
	}
	// Only as files can the seeds after a fatal one run without it.
	seeds, err := r.Seeds(ctx)
	if err != nil {
		return fmt.Errorf("a value of f.Add fails, which `go test` shows: %w", err)
	}
	return r.RunAll(ctx, seeds, tally)
}

// RunAll runs every input, many to a process, and adds them to the tally. It is an error if the target fails before
// its first input or after its last.
func (r *Runner) RunAll(ctx context.Context, inputs []corpus.Entry, tally *Tally) error {
	for pending := range slices.Chunk(inputs, BatchSize) {
		for len(pending) > 0 {
			var err error
			if pending, err = r.runSome(ctx, pending, tally); err != nil {
				return err
			}
		}
	}
	return nil
}

// runSome runs one process, and returns the inputs that it left without a verdict. They are fewer than it was given.
func (r *Runner) runSome(ctx context.Context, inputs []corpus.Entry, tally *Tally) (left []corpus.Entry, err error) {
	limited := r
	if tally.hung {
		limited = r.shortened()
	}
	b, err := limited.Process(ctx, inputs, testrun.FilePrefix)
	switch {
	case err != nil:
		return nil, err
	case len(b.Misfits) > 0:
	case b.Started == 0:
		return nil, r.setupError(b)
	case b.Verdicts[b.Current] != "" && !b.AnyInput(testrun.Fail) && b.Code != 0:
		return nil, testrun.TeardownError(b.Result)
	case b.Verdicts[b.Current] == "" && b.Started == len(inputs):
		// Verdicts are printed after the target's cleanups, so one of those may have ended the process.
		if empty, err := limited.Process(ctx, nil, testrun.FilePrefix); err != nil {
			return nil, err
		} else if empty.Code != 0 {
			return nil, testrun.TeardownError(empty.Result)
		}
	}
	for i, input := range inputs {
		switch name := testrun.FileName(i); {
		case b.Misfits[name] != "":
			tally.Unfit++
		case b.Verdicts[name] != "":
			tally.count(b.Verdicts[name], input)
		case name == b.Current && testrun.Stopped(b.Result) != "":
			tally.Skipped++
		case name == b.Current:
			end := b.Since(r.target.Name, name)
			tally.Failed = append(tally.Failed, Failed{input, &end, end.TimedOut && limited.Limits != r.Limits})
			tally.hung = tally.hung || end.TimedOut
		default:
			left = append(left, input)
		}
	}
	if len(left) == len(inputs) {
		return nil, errors.New("it fails on corpus entries that gnaw did not give it")
	}
	return left, nil
}

func (t *Tally) count(verdict testrun.Verdict, input corpus.Entry) {
	switch verdict {
	case testrun.Pass:
		t.Passed++
	case testrun.Skip:
		t.Skipped++
	case testrun.Fail:
		t.Failed = append(t.Failed, Failed{Input: input})
	}
}

// shortened returns a runner that gives an input little time.
func (r *Runner) shortened() *Runner {
	shortened := *r
	shortened.Limits.Timeout = min(r.Limits.Timeout, shortTimeout)
	return &shortened
}

// RequireUnskipped returns an error if the target skips its seeds from f.Add and all the inputs, as one does that lacks
// its database.
func (r *Runner) RequireUnskipped(ctx context.Context, inputs []corpus.Entry) error {
	b, err := r.Process(ctx, inputs, ".")
	if err != nil || b.Started == 0 || b.Code != 0 || b.AnyInput(testrun.Pass) {
		return err
	}
	return errors.New("the target skips its seeds and its corpus too, so nothing shows that the bug is fixed")
}
