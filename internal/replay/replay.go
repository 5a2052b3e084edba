// Package replay runs one input of a target in a fresh process of a plain test binary.
package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// ErrMismatch means that an input does not have the types that its target now takes.
var ErrMismatch = errors.New("the target's arguments have changed")

// errKilled says nothing about the input, so it must not pass for a failure or for a fix.
var errKilled = errors.New("the test binary keeps being killed from outside: see whether the machine is short of memory")

const (
	// entryName is the name under which an input is given to the binary.
	entryName = "gnaw"
	// maxKills is how often a process is started that is killed from outside. More is no accident.
	maxKills = 3
)

// A Runner replays inputs of one target, one at a time. Its exported fields may be changed between runs.
type Runner struct {
	Binary string
	Limits target.Limits
	Args   target.Args
	Env    []string

	target target.Target
	ws     *workspace.Workspace
	dir    string
}

// An Outcome is how an input ended that is proven to have run.
type Outcome struct {
	Failures []detect.Failure // none if it passed or was skipped; see [detect.Diagnoser.Diagnose]
	Skipped  bool
}

// New builds the target's plain binary if need be, and returns a runner for it.
func New(ctx context.Context, ws *workspace.Workspace, t target.Target, limits target.Limits, args target.Args) (*Runner, error) {
	binary, err := ws.Builder.Plain(ctx, t)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(ws.Scratch, "replay-")
	if err != nil {
		return nil, ws.Store.Unusable(err)
	}
	r := &Runner{Binary: binary, Limits: limits, Args: args.Usable(), target: t, ws: ws, dir: dir}
	return r, ws.Store.Unusable(os.Mkdir(r.corpusDir(), 0o777))
}

// Close removes the runner's files.
func (r *Runner) Close() error { return os.RemoveAll(r.dir) }

// Scratch returns a directory for files that the binary is to read or write.
func (r *Runner) Scratch() string { return r.dir }

func (r *Runner) corpusDir() string { return filepath.Join(r.dir, "corpus") }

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
	if err := os.WriteFile(filepath.Join(r.corpusDir(), entryName), input.Marshal(), 0o666); err != nil {
		return Outcome{}, r.ws.Store.Unusable(err)
	}
	return r.run(ctx, entryName, input.Raw())
}

var mismatch = regexp.MustCompile(`(mismatched types|wrong number of values) in corpus entry.*`)

func (r *Runner) run(ctx context.Context, name string, input []byte) (outcome Outcome, err error) {
	for range maxKills {
		if outcome, err = r.runOnce(ctx, name, input); !errors.Is(err, errKilled) {
			break
		}
	}
	return outcome, err
}

func (r *Runner) runOnce(ctx context.Context, name string, input []byte) (Outcome, error) {
	test := r.target.Name + "/" + name
	started := newWatch("=== RUN   " + test + "\n")
	spec := r.process("^" + name + "$")
	spec.Tee = started
	p, err := proc.Start(ctx, spec)
	if err != nil {
		return Outcome{}, err
	}
	// The input's time starts after the set-up's.
	setup := p.NewTimer(r.Limits.SetupTime())
	defer setup.Stop()
	select {
	case <-started.seen:
	case <-p.Done():
	case <-setup.C:
	}
	result := p.WaitFor(r.Limits.Timeout)
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	if result.FromOutside() {
		return Outcome{}, errKilled
	}
	if !started.found {
		if m := mismatch.FindString(result.Output); m != "" {
			return Outcome{}, fmt.Errorf("%w: %s", ErrMismatch, m)
		}
		result.Output = r.Args.Redact(result.Output)
		return Outcome{}, testrun.SetupError(result)
	}
	if _, own, ok := strings.Cut(result.Output, started.text); ok {
		result.Output = own
	}
	return r.judge(test, result, input)
}

// process describes a run of the seeds and entries whose names match a regular expression.
func (r *Runner) process(names string) proc.Spec {
	spec := r.ws.Builder.Process(r.Binary, r.target.Dir, r.Limits, slices.Concat([]string{
		"-test.run=^" + r.target.Name + "$/" + names,
		"-test.v",
		// While that timer is pending a deadlock is a hang, as it is under `go test`.
		"-test.timeout=100h",
	}, r.Args)...)
	spec.Env = slices.Concat(spec.Env, r.Env, []string{build.CorpusDirEnv + "=" + r.corpusDir(), property.MarkEnv + "=" + property.FailureMark})
	return spec
}

func (r *Runner) judge(test string, result proc.Result, input []byte) (Outcome, error) {
	// The process may go on to fail for a reason that is not this input's.
	if !strings.Contains(result.Output, "--- FAIL: "+test+" (") {
		for _, verdict := range []string{"PASS", "SKIP"} {
			if strings.Contains(result.Output, "--- "+verdict+": "+test+" (") {
				return Outcome{Skipped: verdict == "SKIP"}, nil
			}
		}
	}
	if err := testrun.Misuse(result.Output); err != nil {
		return Outcome{}, err
	}
	return Outcome{Failures: r.ws.Diagnoser.Diagnose(detect.Run{Result: result, Target: r.target, Args: r.Args, Input: input})}, nil
}
