package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Gnaw is gnaw's own engine, whose workers are test binaries that hold package worker.
// Its Open fails with [build.ErrNoPatch] on a toolchain that it does not fit.
var Gnaw = Engine{Name: "gnaw", Turn: 500 * time.Millisecond, Open: openGnaw}

const (
	// round is how long a worker runs before it is sent what the others have found.
	round = 50 * time.Millisecond

	// Once a hang is known, waiting out the timeout for each further one would leave no time to fuzz. An input is then
	// given up after this many times the mean run, but no sooner than minInputTimeout.
	timeoutFactor   = 1000
	minInputTimeout = 100 * time.Millisecond
	// generatedTimeout takes the place of that for a generated target, whose mean is often made of such inputs.
	generatedTimeout = 200 * time.Millisecond
	// smallStack does the same once a stack has overflowed: filling Go's own limit of a gigabyte takes seconds.
	smallStack = 32 << 20

	// pumpPercent is the share of the time that goes into repeated patterns.
	pumpPercent = 7
	// A pattern that runs for leastPumpedTimeout, and as long as pumpedTimeoutFactor usual inputs, is left to the meter.
	leastPumpedTimeout  = 250 * time.Millisecond
	pumpedTimeoutFactor = 20
)

type gnawFuzzer struct {
	Job
	binary     func(context.Context) (string, error) // builds it again, if a campaign has removed it
	dictionary wire.Dictionary

	mu        sync.Mutex
	idle      []*worker
	started   uint64 // workers, ever
	deaths    int    // workers not yet replaced
	inputs    sharedCorpus
	stats     Stats
	busy      time.Duration // in rounds in which no worker died
	pumpTime  time.Duration // that is due to patterns; negative once they have had more
	waitedOut bool          // some input has taken the whole timeout, which did not count as fuzzing
	maxStack  int
	attempts  *wire.Attempts
	// messages is nil until a worker asks for them: reading the source is wasted on a target that never fails a check.
	messages []cause.Message
	teardown error // the first that failed
}

type dictionaryKey struct{ pkg, file string }

func openGnaw(ctx context.Context, job Job) (Fuzzer, error) {
	f := &gnawFuzzer{Job: job, attempts: new(wire.Attempts)}
	if job.Build.Race || job.Schedules {
		f.Signs &^= wire.Pumped // The detector's or the scheduler's own time and stack would count.
	}
	if !job.Workspace.Tool.AtLeast(build.OldestForLeaks) {
		f.Signs &^= wire.Goroutines
	}
	var reading errgroup.Group
	reading.Go(func() (err error) {
		t := job.Target
		if t.Draft != nil {
			t.File = "" // So a package's many drafts share one reading.
		}
		f.dictionary, err = workspace.Once(job.Workspace, dictionaryKey{t.Package, t.File}, func() (wire.Dictionary, error) {
			return dict.FromSource(ctx, job.Workspace.Tool, t)
		})
		return err
	})
	f.binary = func(ctx context.Context) (string, error) {
		return job.Workspace.Builder.Worker(ctx, job.Target, build.Extras{Overflow: job.Signs&wire.Overflow != 0, Schedules: job.Schedules})
	}
	_, err := f.binary(ctx)
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return nil, err
	}
	f.dictionary.Tokens = slices.Concat(job.Tokens, f.dictionary.Tokens)
	return f, nil
}

func (f *gnawFuzzer) Fuzz(ctx context.Context, turn Turn) (report Report, err error) {
	var w *worker
	defer func() { f.release(w) }()
	var inputs uint64
	var kills int
	for over := false; !over && report.Time < turn.Time && ctx.Err() == nil; {
		if turn.Inputs > 0 && inputs >= turn.Inputs {
			break
		}
		if w == nil {
			var restart time.Duration
			w, restart, err = f.acquire(ctx)
			var failure setupFailure
			if errors.As(err, &failure) && failure.FromOutside() && kills < testrun.MaxKills {
				kills++
				continue
			} else if err != nil {
				return report, err
			}
			report.Time += restart
		}
		r := f.round(ctx, w, min(round, max(0, turn.Time-report.Time)), turn.Inputs-min(inputs, turn.Inputs))
		inputs, report.Time, report.Failures = inputs+r.executions, report.Time+r.time, merge(report.Failures, r.failures)
		// A new failure is reported at once, unless that would end the worker: the next would stop at it again.
		over = r.death != nil && len(r.failures) > 0 || r.failedAnew && !f.StopBetweenTurns
		report.Suspects = append(report.Suspects, r.suspects...)
		if r.crowded {
			f.retire(w)
		}
		if r.death != nil || r.crowded {
			w = nil
		}
	}
	return report, nil
}

// merge adds the failures of a round to those of its turn, where each place comes once.
func merge(turn, round []finding.Sighting) []finding.Sighting {
	for _, f := range round {
		if i := slices.IndexFunc(turn, func(known finding.Sighting) bool { return known.Result == f.Result }); i >= 0 {
			turn[i].Count += f.Count
		} else {
			turn = append(turn, f)
		}
	}
	return turn
}

// acquire returns an idle worker or a new one. Replacing one that died counts as fuzzing, or a target that always
// dies would never use up its time.
func (f *gnawFuzzer) acquire(ctx context.Context) (w *worker, restart time.Duration, err error) {
	f.mu.Lock()
	if n := len(f.idle); n > 0 {
		defer f.mu.Unlock()
		w, f.idle = f.idle[n-1], f.idle[:n-1]
		return w, 0, nil
	}
	f.started++
	start := wire.Start{
		// Each worker needs inputs of its own, and so does a run with the next seed.
		Seed:       f.Seed ^ f.started<<40,
		GOROOT:     f.Workspace.Tool.GOROOT,
		MaxLen:     f.Limits.MaxLen,
		Memory:     f.Limits.Memory,
		MaxStack:   f.maxStack,
		Signs:      f.Signs,
		Schedules:  f.Schedules,
		Changed:    f.Changed,
		Dictionary: f.dictionary,
		Secrets:    f.Args.Secrets(),
	}
	job, replaces, attempts := f.Job, f.deaths > 0, f.attempts
	f.deaths = max(0, f.deaths-1)
	f.mu.Unlock()

	binary, err := f.binary(ctx)
	if err != nil {
		return nil, 0, err
	}
	began := time.Now()
	if w, err = startWorker(ctx, job, binary, start, attempts); err != nil {
		return nil, 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.inputs.open(f.Job, w.hello)
	if replaces {
		restart = time.Since(began)
	}
	return w, restart, nil
}

func (f *gnawFuzzer) release(w *worker) {
	switch {
	case w == nil:
	case f.StopBetweenTurns:
		f.shutDown(w)
	default:
		f.mu.Lock()
		defer f.mu.Unlock()
		f.idle = append(f.idle, w)
	}
}

// retire ends a worker that is to be replaced. Its teardown may well object to what made it so.
func (f *gnawFuzzer) retire(w *worker) {
	attempts := w.attempts()
	w.close(exitTime)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.deaths, f.attempts = f.deaths+1, attempts
}

func (f *gnawFuzzer) Stats() Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	stats := f.stats
	stats.Edges, stats.Corpus = len(f.inputs.edges), len(f.inputs.index)
	stats.Pending = len(f.inputs.seeds) + len(f.inputs.stored)
	return stats
}

func (f *gnawFuzzer) Corpus() []corpus.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.inputs.corpus()
}

func (f *gnawFuzzer) Close() error {
	f.mu.Lock()
	idle := f.idle
	f.idle = nil
	f.mu.Unlock()
	for _, w := range idle {
		f.shutDown(w)
	}
	return f.teardown
}

// shutDown ends a worker, and notes whether the target's teardown fails.
func (f *gnawFuzzer) shutDown(w *worker) {
	err := testrun.TeardownError(w.close(f.Limits.SetupTime()))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.teardown = cmp.Or(f.teardown, err)
}
