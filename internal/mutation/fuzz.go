package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/target/seeds"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

const (
	// inputTimeout is how long an input may run against a mutant, unless its target says otherwise. Many mutants hang,
	// and each hang is waited out several times.
	inputTimeout = time.Second
	// maxMisses is how many failures of a target may turn out not to be the mutant's before the target is given up.
	maxMisses = 20
)

// A fuzzTarget is a target with the corpus and the mutants reached from fuzzing the original code.
type fuzzTarget struct {
	job     engine.Job // as it would run among the user's files
	reached map[int]bool
}

// fuzzSurvivors fuzzes the mutants that the tests missed.
func (s *suite) fuzzSurvivors(ctx context.Context) error {
	missed := func(t *trial) bool { return t.status == Survived || t.status == NoCoverage }
	trials := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool { return !missed(t) })
	if len(trials) == 0 {
		return nil
	}
	// Without the other switches the code runs at nearly its own speed, and the engine sees its own comparisons.
	survivors := s.switched(missed)
	targets, err := s.explore(ctx, survivors)
	if err != nil {
		return err
	}
	fuzz := func(ctx context.Context, w *worker, t *trial) (*Fuzzed, error) {
		if !t.Switched() {
			return s.fuzzMutant(ctx, w, t, s.edited(t), targets)
		}
		return s.fuzzMutant(ctx, w, t, survivors, slices.DeleteFunc(slices.Clone(targets), func(f *fuzzTarget) bool {
			return !f.reached[t.number]
		}))
	}
	return inWorkers(ctx, s, "fuzzed survivor", trials, fuzz, func(t *trial, f *Fuzzed) { t.fuzzed = f })
}

// explore fuzzes each target once with no mutant on, starting from its stored corpus. That shows which survivors it can
// reach, far beyond what its seeds do, and leaves a corpus that reaches them.
func (s *suite) explore(ctx context.Context, survivors *variant) ([]*fuzzTarget, error) {
	listing, err := auto.Searcher(s.Auto)(ctx, s.ws.Tool, []string{s.pkg.ImportPath})
	if err != nil {
		return nil, err
	} else if len(listing.Broken) > 0 {
		return nil, listing.Broken[0].Err
	}
	var targets []*fuzzTarget
	for _, t := range listing.Targets {
		if s.Run != nil && !s.Run.MatchString(t.Name) {
			continue
		}
		job, err := engine.NewJob(s.ws, t, target.Conditions{Limits: target.Limits{Timeout: inputTimeout, Memory: s.Memory}}, s.warn)
		if err != nil {
			return nil, err
		}
		job.Corpus = append(job.Corpus, seeds.Files(ctx, s.ws, t, job.Corpus, s.warn)...)
		// No process may outlast its turn: the files are restored for the next one.
		job.Seed, job.StopBetweenTurns = 1, true
		targets = append(targets, &fuzzTarget{job: job})
	}
	if len(targets) == 0 {
		s.warn(s.pkg.ImportPath + " has no fuzz target, so --fuzz cannot try its survivors: --auto generates some")
	}
	fuzz := func(ctx context.Context, w *worker, f *fuzzTarget) (explored fuzzTarget, err error) {
		explored.job = f.job
		explored.reached, _, err = w.traced(func() error {
			job := s.jobIn(w, f.job, survivors, settings{traced: len(s.trials)})
			_, found, err := s.fuzz(ctx, job, s.Fuzz, func(corpus.Entry) (bool, error) { return false, nil })
			for _, entry := range found {
				explored.job.Corpus = append(explored.job.Corpus, corpus.File{Entry: entry})
			}
			return err
		})
		return explored, err
	}
	return targets, inWorkers(ctx, s, "explored target", targets, fuzz, func(f *fuzzTarget, explored fuzzTarget) { *f = explored })
}

// jobIn returns a job that runs a variant in a worker's copy.
func (s *suite) jobIn(w *worker, job engine.Job, v *variant, set settings) engine.Job {
	t := &job.Target
	t.Dir, t.ModuleDir, t.File = w.copy.Path(t.Dir), w.copy.Path(t.ModuleDir), w.copy.Path(t.File)
	job.Workspace, job.Args = s.workspaceIn(w, v, set), w.args(s.Args)
	return job
}

// workspaceIn returns the workspace in which every build and process is of a variant in a worker's copy.
func (s *suite) workspaceIn(w *worker, v *variant, set settings) *workspace.Workspace {
	inCopy := w.variantInCopy(v, set)
	beforeRun := inCopy.BeforeRun
	// A finding is stored at once, so no process may have seen a changed file that only a later check would show.
	inCopy.BeforeRun = func(spec *proc.Spec) error { return errors.Join(w.copy.RestoreAll(), beforeRun(spec)) }
	ws := s.ws.WithVariant(inCopy)
	// The engine reads its tokens with this tool, and those of the switches would be noise.
	ws.Tool = s.ws.Tool
	return ws
}

// fuzzMutant shares the time among the targets that reach a mutant, until one has an input that kills it.
func (s *suite) fuzzMutant(ctx context.Context, w *worker, t *trial, v *variant, targets []*fuzzTarget) (*Fuzzed, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	fuzzed := &Fuzzed{}
	for _, f := range targets {
		job := s.jobIn(w, f.job, v, settings{mutant: t.number})
		separator := finding.KillRecorder{
			Original: s.workspaceIn(w, s.original, settings{}), Mutated: job.Workspace, Target: job.Target,
			Conditions: job.Conditions,
			Warn:       s.warn,
			File:       s.ws.Tool.Relative(t.File.Path),
		}
		executions, _, err := s.fuzz(ctx, job, s.Fuzz/time.Duration(len(targets)), func(input corpus.Entry) (bool, error) {
			kept, err := separator.Keep(ctx, input)
			if kept != nil {
				fuzzed.Target, fuzzed.Finding, fuzzed.Input = kept.Target, kept.ID, kept.Values()
			}
			return kept != nil, err
		})
		if err != nil {
			return nil, err
		}
		fuzzed.Targets, fuzzed.Executions = append(fuzzed.Targets, job.Target.Name), fuzzed.Executions+executions
		if fuzzed.Finding != "" {
			break
		}
	}
	_, err := w.check() // Every process began with the files restored, so there is nothing to do again.
	return fuzzed, err
}

// fuzz runs a job until the time is up, or until enough accepts an input that failed.
// The engine begins with the seeds and the corpus.
func (s *suite) fuzz(
	ctx context.Context, job engine.Job, limit time.Duration, enough func(corpus.Entry) (bool, error),
) (executions uint64, found []corpus.Entry, err error) {
	fuzzer, _, err := s.opener.Open(ctx, job)
	if err != nil {
		return 0, nil, err
	}
	defer fuzzer.Close()
	for spent, misses, done := time.Duration(0), 0, false; err == nil && !done && spent < limit && misses < maxMisses; {
		var report engine.Report
		report, err = fuzzer.Fuzz(ctx, engine.Turn{Time: limit - spent})
		for _, failure := range report.Failures {
			if err == nil && !done {
				done, err = enough(failure.Input)
				misses++
			}
		}
		spent, done, err = spent+report.Time, done || report.Ended != "", cmp.Or(err, ctx.Err())
	}
	if err != nil {
		return 0, nil, fmt.Errorf("fuzzing %s: %w", job.Target.Name, err)
	}
	return fuzzer.Stats().Executions, fuzzer.Corpus(), nil
}
