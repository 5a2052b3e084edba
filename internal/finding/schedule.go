package finding

import (
	"context"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property/shrink"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

// A Schedule is the order of goroutines in which a finding's input fails.
type Schedule struct {
	Switches schedule.Schedule `json:"switches"`
	// Steps are the lines around each change of goroutine, in their order.
	Steps []Step `json:"steps,omitempty"`
	// Unsteady is whether a clock or the system has a say too, so that the order may not repeat.
	Unsteady bool `json:"unsteady,omitempty"`
}

// A Step is a line at which a goroutine synchronizes. The fuzz function's own goroutine is 1.
type Step struct {
	Goroutine int `json:"goroutine"`
	detect.Frame
}

const (
	// An edit to the code shifts a schedule's steps, and so does a change to the input. So where the schedule passes,
	// others are searched: for scheduleSearch to say that a bug is fixed, and for briefSearch while minimizing.
	scheduleSearch = time.Second
	briefSearch    = 40 * time.Millisecond
	// Of a long run, shownSteps are kept: the last, and of each goroutine's turn the first and the last two.
	shownSteps = 24
)

// runScheduled gives the finding the schedule in which its input fails, if there is one.
func (f *Finding) runScheduled(ctx context.Context, runner *replay.Runner, input corpus.Entry, search time.Duration) (replay.Outcome, error) {
	outcome, trace, err := runner.Following(f.Schedule.Switches).RunScheduled(ctx, input, search)
	if len(outcome.Failures) > 0 && trace.Schedule != nil && !slices.Equal(trace.Schedule, f.Schedule.Switches) {
		f.Schedule = &Schedule{Switches: trace.Schedule}
		f.Minimized = false // That tells its steps again.
	}
	return outcome, err
}

// minimizeSchedule leaves the finding the fewest switches, and none at all if it fails under Go's own scheduler too.
func (c *confirmation) minimizeSchedule(ctx context.Context) {
	f := c.finding
	limited, cancel := context.WithTimeout(ctx, MinimizeTime)
	defer cancel()
	var trace testrun.Trace
	fails := func(switches schedule.Schedule) bool {
		var outcome replay.Outcome
		if runner := c.runner.Following(switches); f.Sign() != 0 {
			outcome, _ = runner.RunWatched(limited, f.Input, f.Sign()) // An input that cannot run does not fail.
		} else {
			outcome, trace, _ = runner.RunScheduled(limited, f.Input, 0)
		}
		return findSame(outcome.Failures, f.Failure) != nil
	}
	switches := schedule.Schedule(shrink.Slice(f.Schedule.Switches, func(s [][2]int) bool { return fails(s) }))
	if len(switches) == 0 && !f.Kind.Detector().Slow && c.failsUnscheduled(limited) {
		f.Schedule = nil
		return
	}
	limited = ctx
	f.Schedule = &Schedule{Switches: append(schedule.Schedule{}, switches...)}
	for range leastRuns {
		if !fails(switches) {
			f.Schedule.Unsteady = true
		} else if f.Schedule.Steps == nil {
			f.Schedule.Steps, f.Schedule.Unsteady = c.steps(trace), f.Schedule.Unsteady || trace.Unsteady
		}
	}
}

func (c *confirmation) failsUnscheduled(ctx context.Context) bool {
	plain := *c.finding
	plain.Schedule = nil
	runs := usualRuns
	if plain.Sign() != 0 {
		runs = leastRuns // Measuring runs the input several times itself.
	}
	for range runs {
		if outcome, _ := plain.run(ctx, c.runner, plain.Input); findSame(outcome.Failures, plain.Failure) == nil {
			return false
		}
	}
	return true
}

func (c *confirmation) steps(trace testrun.Trace) (steps []Step) {
	all := trace.Steps
	for i, s := range all {
		isInside := i > 0 && i+2 < len(all) && !slices.ContainsFunc(all[i-1:i+3], func(other testrun.Step) bool { return other.Goroutine != s.Goroutine })
		if !isInside || len(all) <= shownSteps {
			steps = append(steps, Step{s.Goroutine, c.Workspace.Diagnoser.FrameAt(s.File, s.Line)})
		}
	}
	return steps[max(0, len(steps)-shownSteps):]
}
