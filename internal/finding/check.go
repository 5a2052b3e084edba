package finding

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/crash"
	"github.com/gnaw-fuzz/gnaw/internal/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Verdict is what a finding's input does now.
type Verdict struct {
	Finding Finding `json:"finding"` // with its Status brought up to date
	Before  Status  `json:"-"`
	Detail  string  `json:"detail,omitempty"`
	// Now is set when the input fails, but not by the finding's own bug.
	Now *crash.Crash `json:"now,omitempty"`
	// Error says why the input could not be run. The finding's Status is then what it was.
	Error string `json:"error,omitempty"`
}

// Or fills in from other what c leaves unset.
func (c Conditions) Or(other Conditions) Conditions {
	c.Limits = c.Limits.Or(other.Limits)
	c.Build.Tags = cmp.Or(c.Build.Tags, other.Build.Tags)
	c.Build.Race = c.Build.Race || other.Build.Race
	if len(c.Args) == 0 {
		c.Args = other.Args
	}
	return c
}

// Runner returns a runner for the inputs of t under these conditions and the target's own limits.
func (c Conditions) Runner(ctx context.Context, ws *workspace.Workspace, t target.Target) (*replay.Runner, error) {
	return replay.New(ctx, ws.With(c.Build), t, t.Limits.Or(c.Limits).Or(target.DefaultLimits), c.Args)
}

// Check runs a finding's input again, under the conditions that it was found in except where given sets others.
func Check(ctx context.Context, ws *workspace.Workspace, t target.Target, f Finding, given Conditions) Verdict {
	outcome, err := rerun(ctx, ws, t, f, given)
	v := Verdict{Finding: f, Before: f.Status}
	v.Finding.Checked = time.Now().UTC()
	switch {
	case errors.Is(err, replay.ErrMismatch):
		v.Finding.Status, v.Detail = Stale, err.Error()
	case err != nil:
		v.Error = err.Error()
	case outcome.Crash != nil && isStill(f.Crash, *outcome.Crash):
		v.Finding.Status, v.Finding.Reproduces = Failing, true
		v.Finding.Crash = refresh(f.Crash, *outcome.Crash)
	case outcome.Crash != nil:
		v.Finding.Status, v.Now = Failing, outcome.Crash
		v.Detail = "it now fails differently: " + outcome.Crash.Title
	case f.Mutant != "":
		v.Finding.Status = Kills
	case !f.Reproduces:
		v.Finding.Status = Unrepeated
	case outcome.Skipped:
		v.Finding.Status, v.Detail = Fixed, "the target now skips its input"
	default:
		v.Finding.Status = Fixed
	}
	return v
}

func rerun(ctx context.Context, ws *workspace.Workspace, t target.Target, f Finding, given Conditions) (replay.Outcome, error) {
	runner, err := f.runner(ctx, ws, t, given)
	if err != nil {
		return replay.Outcome{}, err
	}
	defer runner.Close()
	return runner.Run(ctx, f.Input)
}

// runner returns a runner that gives the finding's input what it needs to fail.
func (f Finding) runner(ctx context.Context, ws *workspace.Workspace, t target.Target, given Conditions) (*replay.Runner, error) {
	runner, err := given.Or(f.Conditions).Runner(ctx, ws, t)
	if err == nil && f.Clipped {
		if err := runner.Clip(ctx); err != nil {
			return nil, errors.Join(err, runner.Close())
		}
	}
	return runner, err
}

// isStill reports whether the same input fails by the same bug as before, whose line may have been edited since.
func isStill(before, now crash.Crash) bool {
	return before.Same(now) || before.Kind == now.Kind && before.Title == now.Title
}

// refresh describes a bug by its latest failure, and keeps its identity and any frames that the latest lacks.
func refresh(known, latest crash.Crash) crash.Crash {
	latest.Bug = known.Bug
	if len(latest.Frames) == 0 && len(known.Frames) > 0 {
		latest.Frames = known.Frames
		latest.Title += " in " + known.Frames[0].Func
	}
	return latest
}
