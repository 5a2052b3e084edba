package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

const (
	// batchSize is how many inputs share a process. One that ends it takes the others' verdicts along, so they run again.
	batchSize = 2000
	// hurriedTimeout is what an input gets once another has hung. Many may hang alike, each for the whole timeout.
	hurriedTimeout = time.Second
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

// A batch is one process's run of several inputs.
type batch struct {
	*Progress
	end proc.Result
}

// RunSeeds runs the values of f.Add, and adds them to the tally.
func (r *Runner) RunSeeds(ctx context.Context, tally *Tally) error {
	b, err := r.runBatch(ctx, nil, SeedPrefix, r.Limits.Timeout)
	switch {
	case err != nil:
		return err
	case b.Started == 0 && b.end.TimedOut:
		return testrun.SetupError(b.end)
	case b.Started == 0:
		return nil // With no input to mark it, a failure could be the set-up's or a cleanup's.
	case b.end.Code == 0 && b.ended(b.Current):
		for _, verdict := range b.Verdicts {
			tally.count(verdict, nil)
		}
		return nil
	case b.ended(b.Current) && !b.anyFailed():
		return testrun.TeardownError(b.end)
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
	for pending := range slices.Chunk(inputs, batchSize) {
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
	timeout := r.Limits.Timeout
	if tally.hung {
		timeout = min(timeout, hurriedTimeout)
	}
	b, err := r.runBatch(ctx, inputs, FilePrefix, timeout)
	switch {
	case err != nil:
		return nil, err
	case len(b.Misfits) > 0:
	case b.Started == 0:
		return nil, testrun.SetupError(b.end)
	case b.ended(b.Current) && !b.anyFailed() && b.end.Code != 0:
		return nil, testrun.TeardownError(b.end)
	case !b.ended(b.Current) && b.Started == len(inputs):
		// Verdicts are printed after the target's cleanups, so one of those may have ended the process.
		if empty, err := r.runBatch(ctx, nil, FilePrefix, timeout); err != nil {
			return nil, err
		} else if empty.end.Code != 0 {
			return nil, testrun.TeardownError(empty.end)
		}
	}
	for i, input := range inputs {
		switch name := fileName(i); {
		case b.Misfits[name]:
			tally.Unfit++
		case b.ended(name):
			tally.count(b.Verdicts[name], input)
		case name == b.Current:
			end := b.end
			end.Output = end.Output[max(0, strings.LastIndex(end.Output, "=== RUN   "+r.target.Name+"/"+name)):]
			tally.Failed = append(tally.Failed, Failed{input, &end, end.TimedOut && timeout < r.Limits.Timeout})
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

func (t *Tally) count(verdict Verdict, input corpus.Entry) {
	switch verdict {
	case Pass:
		t.Passed++
	case Skip:
		t.Skipped++
	case Fail:
		t.Failed = append(t.Failed, Failed{Input: input})
	}
}

func fileName(i int) string { return fmt.Sprintf("%s%09d", FilePrefix, i) }

// runBatch makes the inputs the binary's only files, and runs the seeds and files whose names start with a regular
// expression.
func (r *Runner) runBatch(ctx context.Context, inputs []corpus.Entry, start string, timeout time.Duration) (batch, error) {
	err := errors.Join(os.RemoveAll(r.corpusDir()), os.Mkdir(r.corpusDir(), 0o777))
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(r.corpusDir(), fileName(i)), inputs[i].Marshal(), 0o666)
	}
	if err != nil {
		return batch{}, r.ws.Store.Unusable(err)
	}
	limits := r.Limits
	limits.Timeout = timeout
	for range maxKills {
		b := batch{Progress: NewProgress(r.target.Name)}
		spec := r.process("^" + start)
		// One input runs at a time, and a property runs no random cases of its own.
		spec.Args, spec.Env = slices.Insert(spec.Args, 0, "-test.parallel=1"), append(spec.Env, "GNAW_CASES=0")
		spec.Tee = b.Progress
		p, err := proc.Start(ctx, spec)
		if err != nil {
			return b, err
		}
		b.end = b.Await(p, limits)
		b.end.Output = r.Args.Redact(b.end.Output)
		if ctx.Err() != nil || !b.end.FromOutside() {
			return b, context.Cause(ctx)
		}
	}
	return batch{}, errKilled
}

func (b batch) ended(name string) bool { return b.Verdicts[name] != "" }

func (b batch) anyFailed() bool {
	return slices.Contains(slices.Collect(maps.Values(b.Verdicts)), Fail)
}
