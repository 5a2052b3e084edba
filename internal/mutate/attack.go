package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

const (
	// attackTimeout is how long an input may run against a mutant, unless its target says otherwise. Many mutants hang,
	// and each hang is waited out several times.
	attackTimeout = time.Second
	// maxMisses is how many failures of a target may turn out not to be the mutant's before the target is given up.
	maxMisses = 20
)

// A weapon is a fuzz target, with what fuzzing the original taught about it.
type weapon struct {
	job     engine.Job
	reached map[int]bool
}

// attackAll fuzzes the mutants that the tests missed.
func (s *suite) attackAll(ctx context.Context) error {
	missed := func(t *trial) bool { return t.status == Survived || t.status == NoCoverage }
	trials := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool { return !missed(t) })
	if len(trials) == 0 {
		return nil
	}
	// Without the other switches the code runs at nearly its own speed, and the engine sees its own comparisons.
	switches := s.switched(missed)
	weapons, err := s.arm(ctx, switches)
	if err != nil {
		return err
	}
	return track(ctx, s, "fuzzed survivor", trials, func(ctx context.Context, t *trial) error {
		mutated := switches
		if mutated.Env = s.switchEnv(launch{mutant: t.number}); !t.Switched() {
			mutated = s.edited(t)
		}
		return s.attack(ctx, t, mutated, slices.DeleteFunc(slices.Clone(weapons), func(w *weapon) bool {
			return t.Switched() && !w.reached[t.number]
		}))
	})
}

// arm fuzzes each target once with no mutant on, starting from its stored corpus. That shows which survivors it can
// reach, far beyond what its seeds do, and leaves a corpus that reaches them.
func (s *suite) arm(ctx context.Context, switches build.Variant) ([]*weapon, error) {
	listing, err := target.Search(ctx, s.ws.Tool, []string{s.pkg.ImportPath})
	if err != nil {
		return nil, err
	} else if len(listing.Broken) > 0 {
		return nil, listing.Broken[0].Err
	}
	var weapons []*weapon
	for _, t := range listing.Targets {
		if s.Run != nil && !s.Run.MatchString(t.Name) {
			continue
		}
		job, err := engine.NewJob(s.ws, t, target.Limits{Timeout: attackTimeout, Memory: s.Memory}, s.observer.Warn)
		if err != nil {
			return nil, err
		}
		job.Args, job.Seed = s.Args, 1
		weapons = append(weapons, &weapon{job: job})
	}
	if len(weapons) == 0 {
		s.observer.Warn(s.pkg.ImportPath + " has no fuzz target, so --fuzz cannot attack its survivors")
	}
	return weapons, track(ctx, s, "explored target", weapons, func(ctx context.Context, w *weapon) (err error) {
		w.reached, _, err = s.traced(func(path string) error {
			traced := switches
			traced.Env = s.switchEnv(launch{trace: path})
			_, found, err := s.fuzz(ctx, w.job, traced, s.Fuzz, func(corpus.Entry) (bool, error) { return false, nil })
			for _, entry := range found {
				w.job.Corpus = append(w.job.Corpus, corpus.File{Entry: entry})
			}
			return err
		})
		return err
	})
}

// attack shares the time among the targets that reach a mutant, until one has an input that kills it.
func (s *suite) attack(ctx context.Context, t *trial, mutated build.Variant, weapons []*weapon) error {
	if len(weapons) == 0 {
		return nil
	}
	a := &Attack{}
	for _, w := range weapons {
		separator := finding.Separator{
			Original: s.ws, Mutated: s.ws.Varied(mutated), Target: w.job.Target,
			Conditions: finding.Conditions{Limits: w.job.Limits, Build: s.ws.Builder.Options, Args: s.Args},
			Warn:       s.observer.Warn,
			File:       s.relative(t.File.Path),
		}
		share := s.Fuzz / time.Duration(len(weapons))
		executions, _, err := s.fuzz(ctx, w.job, mutated, share, func(input corpus.Entry) (bool, error) {
			f, err := separator.Keep(ctx, input)
			if f != nil {
				a.Target, a.Finding, a.Input = f.Target, f.ID, f.Values()
			}
			return f != nil, err
		})
		if err != nil {
			return err
		}
		a.Targets, a.Executions = append(a.Targets, w.job.Target.Name), a.Executions+executions
		if a.Finding != "" {
			break
		}
	}
	t.attack = a
	return nil
}

// fuzz runs a target on a variant until the time is up, or until enough accepts an input that failed.
// The engine begins with the seeds and the corpus.
func (s *suite) fuzz(
	ctx context.Context, job engine.Job, v build.Variant, limit time.Duration, enough func(corpus.Entry) (bool, error),
) (executions uint64, found []corpus.Entry, err error) {
	job.Workspace = s.ws.Varied(v)
	fuzzer, err := engine.Gnaw.Open(ctx, job)
	if errors.Is(err, build.ErrNoPatch) {
		s.fallback.Do(func() { s.observer.Warn(err.Error() + "; using the go engine") })
		fuzzer, err = engine.Go.Open(ctx, job)
	}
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
