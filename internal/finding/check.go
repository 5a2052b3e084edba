package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Verdict is what a finding's inputs do now.
type Verdict struct {
	Finding Finding `json:"finding"` // with its Status brought up to date
	Before  Status  `json:"-"`
	Detail  string  `json:"detail,omitempty"`
	// Now is set when an input fails, but not by the finding's own bug, nor by one that always came with it.
	Now *detect.Failure `json:"now,omitempty"`
	// Error says why the input could not be run. The finding's Status is then what it was.
	Error string `json:"error,omitempty"`

	others []corpus.Entry // the inputs that fail by other bugs, whether or not by its own too
}

// Check runs a finding's inputs again, under the conditions that it was found in except where given sets others.
func Check(ctx context.Context, ws *workspace.Workspace, t target.Target, f Finding, given target.Conditions) Verdict {
	v := Verdict{Finding: f, Before: f.Status}
	if f.isSwitchedOff(t.Detect) {
		v.Finding.Status, v.Finding.Checked, v.Detail = Stale, time.Now().UTC(), "its target has //gnaw:no-detect="+string(f.Kind)
		return v
	}
	err := v.rerun(ctx, ws, t, given)
	stillFails := err == nil && v.Finding.Status == Failing && v.Now == nil
	switch args := given.Or(f.Conditions).Args; {
	case errors.Is(err, replay.ErrMismatch) || errors.Is(err, testrun.ErrMisuse):
		v.Finding.Status, v.Detail = Stale, err.Error()
	case !args.Complete() && !stillFails && f.Status == Failing:
		// It may well fail with the values that it was found with.
		err = errors.Join(err, fmt.Errorf("it was found with %s: give those arguments again after --", strings.Join(args, " ")))
		fallthrough
	case err != nil:
		return Verdict{Finding: f, Before: f.Status, Error: err.Error()}
	}
	v.Finding.Checked = time.Now().UTC()
	return v
}

func (v *Verdict) rerun(ctx context.Context, ws *workspace.Workspace, t target.Target, given target.Conditions) error {
	f := &v.Finding
	runner, err := f.runner(ctx, ws, t, given)
	if err != nil {
		return err
	}
	defer runner.Close()
	var skipped bool
	for _, input := range f.Inputs() {
		trial := f.trial()
		outcome, err := trial.until(ctx, f, runner, input, func(o replay.Outcome) bool { return len(f.unexpected(o.Failures)) > 0 })
		if err != nil {
			return err
		}
		own := f.ownAmong(outcome.Failures)
		if others := slices.DeleteFunc(f.unexpected(outcome.Failures), func(c detect.Failure) bool { return own != nil && c.Same(*own) }); len(others) > 0 {
			v.Now, v.others = cmp.Or(v.Now, &others[0]), append(v.others, input)
		}
		if own != nil {
			if !slices.Equal(input, f.Input) {
				v.Detail = "its minimized input passes, but the one that failed first does not"
				f.Input, f.FirstInput, f.Draws, f.Minimized = input, nil, nil, false
			}
			f.Status, f.Reproduces, f.Failure, v.Now = Failing, true, refresh(f.Failure, *own), nil
			f.failed(1, trial.runs)
			return nil
		}
		skipped = skipped || outcome.Skipped
	}
	switch {
	case v.Now != nil:
		f.Status, v.Detail = Failing, "it now fails differently: "+v.Now.Title
	case f.Mutant != "":
		f.Status = Kills
	case !f.Reproduces:
		f.Status = Unrepeated
	case skipped && f.Status == Failing:
		f.Status, v.Detail = Fixed, "the target now skips its input"
		return f.requireUnskipped(ctx, ws, t, runner)
	default:
		f.Status = Fixed
	}
	return nil
}

func (f Finding) isSwitchedOff(switches target.Switches) bool {
	on, switched := switches[string(f.Kind)]
	return f.Sign() != 0 && switched && !on
}

// requireUnskipped tells a target that rejects one input, as a fix may make it, from one that cannot run here.
func (f Finding) requireUnskipped(ctx context.Context, ws *workspace.Workspace, t target.Target, runner *replay.Runner) error {
	files, err := ws.Store.Inputs(t, func(string) {}) // A run warns about those that are damaged.
	if err != nil {
		return err
	}
	var inputs []corpus.Entry
	for _, file := range files.Distinct() {
		if slices.Equal(file.Entry.Types(), f.Input.Types()) {
			inputs = append(inputs, file.Entry)
		}
	}
	return runner.RequireUnskipped(ctx, inputs)
}

// runner returns a runner that gives the finding's input what it needs to fail.
func (f Finding) runner(ctx context.Context, ws *workspace.Workspace, t target.Target, given target.Conditions) (*replay.Runner, error) {
	runner, err := replay.New(ctx, ws, t, given.Or(f.Conditions))
	if err == nil && f.Clipped {
		if err := runner.Clip(ctx); err != nil {
			return nil, errors.Join(err, runner.Close())
		}
	}
	return runner, err
}

// unexpected returns the failures of one run, without the other bugs that the finding's inputs always had.
func (f Finding) unexpected(crashes []detect.Failure) []detect.Failure {
	return slices.DeleteFunc(slices.Clone(crashes), func(c detect.Failure) bool { return slices.Contains(f.Also, c.Identity()) })
}

// ownAmong returns the finding's bug among the failures of its input, or nil. Its line may have been edited since.
func (f Finding) ownAmong(crashes []detect.Failure) *detect.Failure {
	if c := findSame(crashes, f.Failure); c != nil {
		return c
	}
	for _, c := range f.unexpected(crashes) {
		if c.Detector() == f.Detector() && (c.Title == f.Title || c.Bug == f.Bug) && (f.Cause == "" || c.Cause == f.Cause) {
			return &c
		}
	}
	return nil
}

func findSame(crashes []detect.Failure, c detect.Failure) *detect.Failure {
	if i := slices.IndexFunc(crashes, c.Same); i >= 0 {
		return &crashes[i]
	}
	return nil
}

// refresh describes a bug by its latest failure, and keeps its identity and any frames that the latest lacks.
func refresh(known, latest detect.Failure) detect.Failure {
	latest.Bug = known.Bug
	if len(latest.Frames) == 0 && len(known.Frames) > 0 {
		latest.Frames, latest.Cause = known.Frames, known.Cause
		latest.Title += " in " + known.Frames[0].Func
	}
	return latest
}
