// Package replay runs inputs of a target in fresh processes of a test binary that holds no engine.
package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// ErrMismatch means that an input does not have the types that its target now takes.
var ErrMismatch = errors.New("the target's arguments have changed")

// A Runner replays inputs of one target, one process at a time. Its exported fields may be changed between runs.
type Runner struct {
	Binary string
	Limits target.Limits
	Args   target.Args
	Env    []string

	target   target.Target
	ws       *workspace.Workspace
	dir      string
	schedule *schedule.Schedule // see [Runner.Following]
}

// An Outcome is how an input ended that is proven to have run.
type Outcome struct {
	Failures []detect.Failure // none if it passed or was skipped; see [detect.Diagnoser.Diagnose]
	Skipped  bool
	Passed   bool // it ran to its end, which one of a generated target's need not do to have no failure
}

// New builds the target's plain binary if need be, and returns a runner for it.
func New(ctx context.Context, ws *workspace.Workspace, t target.Target, c target.Conditions) (*Runner, error) {
	ws = ws.With(c.Build)
	binary, err := ws.Builder.Plain(ctx, t)
	if err != nil {
		return nil, err
	}
	return NewFor(binary, ws, t, c)
}

// NewFor returns a runner for another binary of the target, which the workspace has built.
func NewFor(binary string, ws *workspace.Workspace, t target.Target, c target.Conditions) (*Runner, error) {
	dir, err := os.MkdirTemp(ws.Scratch, "replay-")
	return &Runner{Binary: binary, Limits: c.For(t).Limits, Args: c.Args.Usable(), target: t, ws: ws, dir: dir}, ws.Store.Unusable(err)
}

// Close removes the runner's files.
func (r *Runner) Close() error { return os.RemoveAll(r.dir) }

// Scratch returns the path for a file that the binary is to read or write.
func (r *Runner) Scratch(name string) string { return filepath.Join(r.dir, name) }

// Clip makes the runner hand the target each []byte with no spare capacity, as gnaw's engine does.
func (r *Runner) Clip(ctx context.Context) error {
	binary, err := r.ws.Builder.Wrapped(ctx, r.target)
	if err == nil {
		r.Binary = binary
	}
	return err
}

// Run runs one input. It is an error if the input did not get to run.
func (r *Runner) Run(ctx context.Context, input corpus.Entry) (Outcome, error) {
	result, err := r.Process(ctx, []corpus.Entry{input}, testrun.FileName(0)+"$")
	if err != nil {
		return Outcome{}, err
	}
	return r.outcome(result, input)
}

func (r *Runner) outcome(result testrun.Result, input corpus.Entry) (Outcome, error) {
	name := testrun.FileName(0)
	switch verdict := result.Verdicts[name]; {
	case result.Misfits[name] != "":
		return Outcome{}, fmt.Errorf("%w: %s", ErrMismatch, result.Misfits[name])
	case result.Started == 0:
		return Outcome{}, r.setupError(result)
	case verdict == testrun.Pass || verdict == testrun.Skip:
		return Outcome{Skipped: verdict == testrun.Skip, Passed: verdict == testrun.Pass}, nil // The process may go on to fail, but not for this input.
	}
	if err := testrun.Misuse(result.Output); err != nil {
		return Outcome{}, err
	}
	return Outcome{Failures: r.Diagnose(result.Since(r.target.Name, name), input)}, nil
}

// Diagnose describes how a process of the runner's failed on an input, which may be nil.
func (r *Runner) Diagnose(end proc.Result, input corpus.Entry) []detect.Failure {
	return r.ws.Diagnoser.Diagnose(detect.Run{Result: end, Target: r.target, Args: r.Args, Input: input.Raw()})
}

// Process runs the binary once. The inputs are its only files, under the names of [testrun.FileName], and it runs the
// seeds and files whose names start with a regular expression.
func (r *Runner) Process(ctx context.Context, inputs []corpus.Entry, start string) (testrun.Result, error) {
	dir := r.Scratch("corpus")
	err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777))
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, testrun.FileName(i)), inputs[i].Marshal(), 0o666)
	}
	if err != nil {
		return testrun.Result{}, r.ws.Store.Unusable(err)
	}
	spec := r.ws.Builder.Process(r.Binary, r.target.Dir, r.Limits, slices.Concat([]string{
		"-test.run=^" + r.target.Name + "$/^" + start,
		"-test.v",
		// While that timer is pending a deadlock is a hang, as it is under `go test`.
		"-test.timeout=100h",
	}, r.Args)...)
	if len(inputs) != 1 {
		spec.Args = slices.Insert(spec.Args, 0, "-test.parallel=1") // The input that ends a process must be known.
	}
	spec.Env = slices.Concat(spec.Env, r.Env, []string{
		build.CorpusDirEnv + "=" + dir,
		property.MarkEnv + "=" + property.FailureMark,
		"GNAW_CASES=0", // A property runs no random cases of its own.
	})
	return testrun.Run(ctx, spec, testrun.Options{Target: r.target.Name, Setup: r.Limits.SetupTime(), Timeout: r.Limits.Timeout})
}

func (r *Runner) setupError(result testrun.Result) error {
	result.Output = r.Args.Redact(result.Output)
	return testrun.SetupError(result.Result)
}
