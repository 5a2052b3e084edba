package finding

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/detect/escape"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var (
	// slowBar makes a pattern a finding. An exponent of 2 measures lower where there is linear work too.
	slowBar = replay.Bar{Goal: time.Second, Least: time.Second, Exponent: 1.7}
	// stillSlowBar keeps it one, so that neither noise nor a faster machine passes for a fix.
	stillSlowBar = replay.Bar{Goal: time.Second, Least: time.Second / 4, Exponent: 1.5}
	// placingBar takes just long enough to tell where the time goes, which is most often a place that is known.
	placingBar = replay.Bar{Goal: time.Second / 5, Least: time.Second / 5, Exponent: 1.5}
)

const (
	// deepestInput is how long an input may be to overflow the stack, unless the user has set a limit.
	deepestInput = 16 << 20
	// Filling Go's stack takes seconds. So a recursion is tried with a stack and a count that are both stackScale
	// times smaller, and only what overflows that is run in full.
	goMaxStack = 1_000_000_000
	stackScale = 32
	// overflowTimeout is for that full run, which on a busy machine would otherwise be taken for a hang.
	overflowTimeout = time.Minute
)

// examine measures a suspect as briefly as it can. It returns the sighting that is left to confirm, with the failures
// that it showed, or none.
func (t *Triage) examine(ctx context.Context, s Sighting) (Sighting, []detect.Failure, error) {
	runner, err := replay.New(ctx, t.Workspace, t.Target, t.Conditions)
	if err != nil {
		return s, nil, err
	}
	defer runner.Close()
	s.Doubtful = true
	if s.Schedule != nil {
		runner = runner.Following(s.Schedule.Switches)
	}
	if s.Signs == wire.Escape {
		calls := func(ctx context.Context, input corpus.Entry) ([]meter.Call, error) {
			return runner.Calls(ctx, input, wire.Escape)
		}
		if s.Input, err = escape.Steer(ctx, calls, s.Input, t.Target.Dir); s.Input == nil {
			return s, nil, err
		}
	}
	if s.Signs&wire.Pumped == 0 {
		failures, err := watched(ctx, runner, s.Input, s.Signs)
		return s, failures, err
	}
	p := replay.Pattern{Input: s.Input, Repeat: s.Repeat}
	if s.Signs&wire.Time != 0 {
		g, err := runner.Grow(ctx, p, placingBar)
		if g.Sudden && !slices.ContainsFunc(t.findings, func(f *Finding) bool { return f.Detector().Slow }) {
			s.Repeat = p.Times(max(p.Repeat.Count, g.Pattern.Repeat.Count)).Repeat
			return s, []detect.Failure{detect.Undescribed()}, err // It may be a hang.
		}
		if err != nil || len(g.Failures) > 0 {
			s.Repeat = g.Pattern.Repeat
			return s, g.Failures, err
		}
	}
	if s.Signs&wire.Stack == 0 {
		return s, nil, nil
	}
	p = p.Times(p.RepeatsWithin(cmp.Or(t.Target.Limits.MaxLen, t.Conditions.Limits.MaxLen, deepestInput)))
	failure, err := overflows(ctx, runner, p)
	if failure == nil || len(failure.Frames) == 0 || failure.Frames[0].InTest() {
		return s, nil, err
	}
	if s.Repeat = p.Repeat; t.sameAs(*failure) == nil {
		s.Repeat = shallowest(ctx, runner, p).Repeat
	}
	return s, []detect.Failure{*failure}, nil
}

// explain looks for the cost behind a worker's running out of memory on an input that passes alone: large allocations
// that follow each other leave gaps which the next cannot use. It reports whether the target has such a finding.
func (t *Triage) explain(ctx context.Context, f *Finding) (id string, explained bool, err error) {
	sign := f.Detector().Follows
	if signs, _ := detect.Signs(f.Detect); signs&sign == 0 || f.Status != Unrepeated { // A wrong switch ends the target.
		return "", false, nil
	}
	if known := t.explanationOf(f); known != nil {
		return count(known, f), true, nil
	}
	// An input that cannot be measured explains nothing.
	s, failures, _ := t.examine(ctx, Sighting{Input: f.Input, Signs: sign, Count: f.Count, Seconds: f.Seconds})
	if len(failures) == 0 {
		return "", false, nil
	}
	id, err = t.add(ctx, &confirmation{Triage: t, finding: t.newFinding(failures[0], s)}, true)
	return id, true, err
}

// explanationOf returns the finding whose inputs bring about a failure that no single one does, or nil.
func (t *Triage) explanationOf(f *Finding) *Finding {
	i := slices.IndexFunc(t.findings, func(other *Finding) bool { return other.Reproduces && other.Kind == f.Kind })
	if i < 0 || f.Status != Unrepeated || f.Detector().Follows == 0 {
		return nil
	}
	return t.findings[i]
}

// watched returns the failure of an input that has the given sign, unless the input has no part in it.
func watched(ctx context.Context, runner *replay.Runner, input corpus.Entry, sign wire.Sign) ([]detect.Failure, error) {
	outcome, err := runner.RunWatched(ctx, input, sign)
	costs := slices.DeleteFunc(outcome.Failures, func(f detect.Failure) bool { return f.Detector().Sign != sign })
	if len(costs) == 0 || sign != wire.Allocation {
		return costs, err
	}
	if (replay.Pattern{Input: input}).Len() > wire.SmallInput {
		return nil, nil
	}
	zero, _ := corpus.FromRaw(nil, input.Types()...) // Its own types are known ones.
	if always, err := runner.RunWatched(ctx, zero, sign); err != nil || findSame(always.Failures, costs[0]) != nil {
		return nil, err
	}
	return costs, nil
}

// overflows returns the overflow of a pattern at a smaller scale, or nil.
func overflows(ctx context.Context, runner *replay.Runner, p replay.Pattern) (*detect.Failure, error) {
	order := meter.Order{Sign: wire.Stack, CPU: time.Second, MaxStack: goMaxStack / stackScale}
	outcome, _, err := runner.Measure(ctx, p.Times(p.Repeat.Count/stackScale).Expand(), order)
	if len(outcome.Failures) == 0 || outcome.Failures[0].Detector().Sign != wire.Stack {
		return nil, err
	}
	return &outcome.Failures[0], nil
}

// shallowest halves the count of a pattern for as long as it overflows.
func shallowest(ctx context.Context, runner *replay.Runner, p replay.Pattern) replay.Pattern {
	for p.Repeat.Count > stackScale {
		half := p.Times(p.Repeat.Count / 2)
		if failure, _ := overflows(ctx, runner, half); failure == nil { // An input that cannot run does not fail.
			break
		}
		p = half
	}
	return p
}

// run runs an input in the way that shows the finding's kind of failure. A slow pattern is timed at whatever counts
// that takes, and the finding gets the one at which it fails.
func (f *Finding) run(ctx context.Context, runner *replay.Runner, input corpus.Entry) (replay.Outcome, error) {
	p := replay.Pattern{Input: input, Repeat: f.Repeat}
	switch sign := f.Sign(); sign {
	case 0:
		if f.Schedule != nil {
			return f.runScheduled(ctx, runner, input, scheduleSearch)
		}
		return runner.Run(ctx, p.Expand())
	case wire.Stack:
		patient := *runner
		patient.Limits.Timeout = max(runner.Limits.Timeout, overflowTimeout)
		outcome, err := patient.Run(ctx, p.Expand())
		if p.Len() > runner.Limits.MaxLen {
			// At that length, linear work may well take too long or too much.
			outcome.Failures = slices.DeleteFunc(outcome.Failures, func(c detect.Failure) bool { return c.Detector().Exhausts })
		}
		return outcome, err
	case wire.Time:
		bar := slowBar
		if f.Reproduces {
			bar = stillSlowBar
		}
		g, err := runner.Grow(ctx, p, bar)
		if len(g.Failures) > 0 {
			f.Repeat = g.Pattern.Repeat
		}
		return g.Outcome, err
	default:
		if f.Schedule != nil {
			runner = runner.Following(f.Schedule.Switches)
		}
		return runner.RunWatched(ctx, input, sign)
	}
}
