// Package mutation shows whether a package's tests would notice a bug, by running them against small changes to its code.
//
// Package mutant finds the changes. This one compiles them into one test binary, learns which tests reach each, and
// gives each a verdict. All of that happens in private copies of the user's files, one for each worker.
//
// A mutant that no switch can stand for gets a build of its own. Either kind also acts in child processes, and in a
// program that a test builds. Each test first runs alone, to record what it reaches; a mutant's tests then run in new
// processes, the fastest first, up to the first failure. Tests that do not suit this are treated as follows:
//
//   - if they depend on each other's order, all run for the mutants concerned;
//   - if they fail beside a copy of themselves, as over a fixed port, their package gets one worker;
//   - if they fail on the switches alone, as a count of allocations can, the mutants that only they might kill get
//     their own builds;
//   - if they fail during a pause of the machine, or by a signal, they run up to four times;
//   - a signal other than SIGKILL that ends them each time under a mutant, and never without it, is a kill.
package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/mutation/mutant"
	"github.com/gnaw-fuzz/gnaw/internal/mutation/treecopy"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Options say what to mutate and how.
type Options struct {
	Patterns []string       // none means ./...
	Diff     string         // if set, only the lines changed since this revision get a mutant, one each
	Run      *regexp.Regexp // if set, only the tests whose names match are run
	Args     target.Args    // for the test binaries
	Workers  int            // 0 means one for each core
	Memory   int64          // bytes for each test process; 0 means the limit that fuzz targets have
	Fuzz     time.Duration  // if not zero, how long each survivor is fuzzed; the workspace must then be open for writing
	Auto     bool           // survivors are fuzzed through generated targets too
}

// An Observer follows a run. Its methods are called concurrently.
type Observer interface {
	Warn(string)
	Mutating(Progress)
}

// Progress says how far one task in one package has come.
type Progress struct {
	Package, Task string
	Done, Total   int
}

// Run mutates packages one after another. A package that cannot be tested becomes a [toolchain.Problem] and stops no other.
// The workspace must be open for building.
// When ctx is cancelled, Run returns the verdicts so far.
func Run(ctx context.Context, ws *workspace.Workspace, opts Options, observer Observer) (Result, error) {
	opts.Workers = cmp.Or(opts.Workers, runtime.GOMAXPROCS(0))
	opts.Memory = cmp.Or(opts.Memory, target.DefaultLimits.Memory)
	opts.Patterns = ws.Tool.Patterns(opts.Patterns)
	r := &run{Options: opts, ws: ws, observer: observer, opener: engine.Opener{Engine: engine.Gnaw}, result: Result{
		Diff:    opts.Diff,
		Mutants: []Mutant{}, Tests: []Test{}, Problems: []toolchain.Problem{}, Sources: map[string]string{},
	}}
	packages, err := ws.Tool.List(ctx, append([]string{"--"}, opts.Patterns...)...)
	if err != nil {
		return Result{}, err
	}
	if opts.Diff != "" {
		if r.changes, err = git.ChangedSince(ctx, ws.Tool.Root, opts.Diff); err != nil {
			return Result{}, fmt.Errorf("--diff %s: %w", opts.Diff, err)
		}
	}
	defer r.closeWorkers()
	for _, p := range packages {
		err := r.mutate(ctx, p)
		if ctx.Err() != nil {
			r.result.Interrupted = true
			return r.result, nil
		}
		if err != nil {
			r.problem(p.ImportPath, err)
		}
	}
	return r.result, r.checkSomethingRan()
}

// A run gathers the verdicts of all packages.
type run struct {
	Options
	ws       *workspace.Workspace
	observer Observer
	changes  git.Changes // nil without Diff
	result   Result
	pool     []*worker          // all that have been made; they serve one package after another
	requests []treecopy.Request // for files outside the repository, which the first worker's tests made
	variants atomic.Int64       // how many have been named
	opener   engine.Opener
}

func (r *run) checkSomethingRan() error {
	where := strings.Join(r.Patterns, " ")
	switch {
	case len(r.result.Problems) > 0:
	case len(r.result.Mutants) == 0 && r.Diff == "":
		return fmt.Errorf("nothing to mutate in %s: it has no code outside tests and generated files", where)
	case len(r.result.Mutants) > 0 && len(r.result.Tests) == 0 && r.Run != nil:
		return fmt.Errorf("--run %q matches no test in %s", r.Run, where)
	}
	return nil
}

// shown returns what a test or the compiler said as it may be stored and shown: with the user's paths for those of
// the copies, and without the values of the user's arguments.
func (r *run) shown(text string) string {
	for _, w := range r.pool {
		text = strings.ReplaceAll(text, w.copy.Path(string(filepath.Separator)), "")
	}
	return r.Args.Redact(text)
}

func (r *run) warn(text string) { r.observer.Warn(r.shown(text)) }

func (r *run) problem(pkg string, err error) {
	r.result.Problems = append(r.result.Problems, toolchain.Problem{Package: pkg, Error: r.shown(err.Error())})
}

func (r *run) mutate(ctx context.Context, listed toolchain.Package) error {
	switch {
	case listed.Error != nil:
		return errors.New(listed.Error.Err)
	case !listed.InMainModule():
		return errors.New("it is outside this module: run gnaw in a copy of its own module")
	case !slices.ContainsFunc(listed.SourcePaths(), r.changes.HasFile):
		return nil
	}
	pkg, err := mutant.Load(ctx, r.ws.Tool, listed)
	if err != nil {
		return fmt.Errorf("it does not build: %w", err)
	}
	mutants, badComments := pkg.Mutants(r.changes.HasLine)
	for _, err := range badComments {
		r.problem(pkg.ImportPath, err)
	}
	if r.Diff != "" {
		mutants = mutant.OnePerLine(mutants)
	}
	if len(mutants) == 0 {
		return nil
	}
	s := &suite{run: r, pkg: pkg}
	for i, m := range mutants {
		s.trials = append(s.trials, &trial{Mutant: m, number: i + 1})
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	defer r.collect(s)
	if err := inWorkers(ctx, s, "tried mutant", s.trials, s.judge, func(t *trial, v verdict) { t.verdict = v }); err != nil {
		return err
	}
	// A few changed lines say nothing about a test that is there for other lines.
	if r.Diff == "" {
		if err := inWorkers(ctx, s, "checked test", s.tests, s.checkIdle, func(t *test, checked Test) { t.Test = checked }); err != nil {
			return err
		}
	}
	if r.Fuzz > 0 {
		return s.fuzzSurvivors(ctx)
	}
	return nil
}

// collect adds a package's verdicts to the result, as plain values.
func (r *run) collect(s *suite) {
	for _, t := range s.trials {
		if t.status == "" {
			continue // The run was interrupted.
		}
		m := Mutant{
			Package: s.pkg.ImportPath, File: r.ws.Tool.Relative(t.File.Path), Line: t.Line,
			Start: t.Start, End: t.End, Replacement: t.Replacement, Operator: string(t.Operator), Name: t.Name,
			Status: t.status, Reason: r.shown(t.outcome.reason), Static: t.static, OwnBuild: t.ownBuild,
			CoveredBy: names(t.tests), KilledBy: t.outcome.test, Fuzzed: t.fuzzed,
		}
		m.ID = m.id()
		r.result.Mutants = append(r.result.Mutants, m)
		r.result.Sources[m.File] = t.File.Source
	}
	for _, t := range slices.Concat(s.tests, s.sensitive) {
		t.Package, t.File = s.pkg.ImportPath, r.ws.Tool.Relative(t.File)
		r.result.Tests = append(r.result.Tests, t.Test)
	}
}
