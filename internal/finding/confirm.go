package finding

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/detect/escape"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// MinimizeTime bounds the search for a smaller input. It allows a few thousand fresh processes.
	MinimizeTime = 10 * time.Second
	// While a hang is minimized, an input counts as hanging after this fraction of the timeout.
	quickFraction     = 20
	leastQuickTimeout = 100 * time.Millisecond
)

// A confirmation works out one finding in fresh processes.
type confirmation struct {
	*Triage
	finding *Finding
	runner  *replay.Runner
	// exact is set when no other failure of the input will do than the finding's own.
	exact  bool
	others []detect.Failure // of the input that confirmed it
}

func (c *confirmation) close() {
	if c.runner != nil {
		_ = c.runner.Close() // The workspace removes what is left.
	}
}

// confirm marks the finding as reproducing if its input fails, and then describes it by that failure.
// With described set, the finding already has an identity, which it keeps if that has the place that this lacks.
func (c *confirmation) confirm(ctx context.Context, described bool) (err error) {
	f := c.finding
	if c.runner, err = replay.New(ctx, c.Workspace, c.Target, f.Conditions); err != nil {
		return err
	}
	failure, err := c.provoke(ctx)
	if err == nil && failure == nil && (!described || !f.Detector().EndsProcess) && f.Sign() == 0 && f.Schedule == nil && slices.Contains(f.Input.Types(), "[]byte") {
		// Go rounds up the capacity of a []byte that it reads from a file, and gnaw's engine leaves none to spare.
		if c.runner.Clip(ctx) == nil {
			failure, err = c.provoke(ctx)
			f.Clipped = failure != nil
		}
	}
	if err != nil {
		return err
	} else if failure == nil {
		f.Status = Unrepeated
		return nil
	}
	f.Status, f.Reproduces = Failing, true
	if described && f.Locates(*failure) {
		*failure = refresh(f.Failure, *failure)
	}
	f.Failure = *failure
	return nil
}

func (c *confirmation) provoke(ctx context.Context) (failure *detect.Failure, err error) {
	f, trial := c.finding, c.finding.trial()
	outcome, err := trial.until(ctx, f, c.runner, f.Input, func(o replay.Outcome) bool {
		if failure = findSame(o.Failures, f.Failure); failure == nil && len(o.Failures) > 0 && !c.exact {
			failure = &o.Failures[0]
		}
		return failure != nil
	})
	if failure != nil {
		f.failed(1, trial.runs)
		c.others = f.noteOthers(outcome.Failures, *failure)
	}
	return failure, err
}

// noteOthers adds to Also the failures of a run besides own, and returns them.
func (f *Finding) noteOthers(crashes []detect.Failure, own detect.Failure) []detect.Failure {
	others := slices.DeleteFunc(slices.Clone(crashes), own.Same)
	for _, c := range f.unexpected(others) {
		f.Also = append(f.Also, c.Identity())
	}
	return others
}

// minimize replaces the finding's input by a simpler one that fails by the same bug, if it finds one in time.
func (c *confirmation) minimize(ctx context.Context) {
	f, limits := c.finding, c.runner.Limits
	if f.Detector().Slow {
		c.runner.Limits.Timeout = min(limits.Timeout, max(leastQuickTimeout, limits.Timeout/quickFraction))
	}
	quick := *c.runner
	if f.Repeat != nil {
		c.minimizePattern(ctx, limits)
	}
	if f.Repeat == nil {
		c.minimizeInput(ctx, limits)
	}
	if f.Schedule != nil {
		c.minimizeSchedule(ctx)
	}
	if f.Repeat == nil && !f.Detector().Test.Harmful {
		c.describe(ctx, &quick)
	}
	if d := c.Target.Draft; d != nil && len(d.Params) > 1 && d.Takes(f.Input) {
		f.Draws = f.arguments(d.Params)
	}
	if f.Clipped {
		// A shorter input may fail with any capacity.
		plain := *f
		plain.Clipped, plain.FirstInput = false, nil
		v := Check(ctx, c.Workspace, c.Target, plain, c.Conditions)
		f.Clipped = v.Error != "" || v.Now != nil || v.Finding.Status != Failing
	}
	f.Minimized = ctx.Err() == nil
}

// describe gives the finding of a property its draws.
func (c *confirmation) describe(ctx context.Context, runner *replay.Runner) {
	if reply, err := runner.Describe(ctx, c.finding.Input, 0); err == nil {
		c.finding.Draws = reply.Draws
		for i, d := range reply.Draws {
			reply.Draws[i].Value = runner.Args.Redact(d.Value)
		}
	}
}

// minimizeInput searches under the runner's limits, and checks the result under the given ones.
func (c *confirmation) minimizeInput(ctx context.Context, limits target.Limits) {
	f, simplest := c.finding, c.simplest(ctx)
	c.runner.Limits = limits
	if failure := c.measure(ctx, simplest); failure != nil && !slices.Equal(simplest, f.Input) {
		if f.FirstInput == nil && f.Schedule == nil { // The first would need a schedule of its own.
			f.FirstInput = f.Input
		}
		f.Input, f.Failure = simplest, refresh(f.Failure, *failure)
	}
}

func (c *confirmation) simplest(ctx context.Context) corpus.Entry {
	f := c.finding
	// A property shrinks its own choices far better, where its process survives the failure.
	if f.Detector().Recoverable {
		runner := c.runner
		if f.Schedule != nil {
			runner = runner.Following(nil)
		}
		reply, err := runner.Describe(ctx, f.Input, MinimizeTime)
		if shrunk := (corpus.Entry{corpus.ValueOf(reply.Input)}); err == nil && reply.Failed {
			tried := *f
			if outcome, _ := tried.run(ctx, c.runner, shrunk); findSame(outcome.Failures, f.Failure) != nil {
				return shrunk
			}
		}
		if err != nil && !errors.Is(err, property.ErrNotProperty) && ctx.Err() == nil {
			c.Warn(fmt.Sprintf("minimizing %s as bytes: %v", f.ID, err))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, MinimizeTime)
	defer cancel()
	return Minimize(ctx, f.Input, func(input corpus.Entry) bool { return c.failsAlike(ctx, input) })
}

// failsAlike reports whether the input fails by the finding's bug.
func (c *confirmation) failsAlike(ctx context.Context, input corpus.Entry) bool {
	plain := *c.finding
	plain.Repeat = nil
	var outcome replay.Outcome // An input that cannot run does not fail.
	switch {
	case ctx.Err() != nil || plain.Sign() == wire.Escape && !escape.IsSteered(input):
	case plain.Schedule != nil && plain.Sign() == 0:
		outcome, _ = plain.runScheduled(ctx, c.runner, input, briefSearch)
	default:
		outcome, _ = plain.run(ctx, c.runner, input)
	}
	return findSame(outcome.Failures, c.finding.Failure) != nil
}

// measure learns how often an input fails by the finding's bug, and returns one such failure or nil.
func (c *confirmation) measure(ctx context.Context, input corpus.Entry) (failure *detect.Failure) {
	f, failures := c.finding, 0
	if f.Detector().Slow && slices.Equal(input, f.Input) {
		return nil // It has just hung, and each run takes the whole timeout.
	}
	trial := &trial{least: 1, most: usualRuns}
	_, err := trial.until(ctx, f, c.runner, input, func(o replay.Outcome) bool {
		if own := findSame(o.Failures, f.Failure); own != nil {
			failure, failures = own, failures+1
			f.noteOthers(o.Failures, *own)
		}
		return f.Detector().Slow
	})
	if err == nil && failures > 0 {
		f.failed(failures, trial.runs)
	}
	return failure
}
