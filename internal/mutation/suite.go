package mutation

import (
	"context"
	"fmt"
	"go/doc"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/mutation/mutant"
)

// goTestLimits is the limit of `go test` itself, for tests that run with no mutant on.
var goTestLimits = limits{time: 10 * time.Minute}

// A suite is one package's tests and mutants.
type suite struct {
	*run
	pkg     *mutant.Package
	trials  []*trial
	workers []*worker

	original *variant // the code as it is
	all      *variant // holds every switched mutant

	tests []*test // in the order of the source
	// sensitive tests pass on the user's code but fail on the switches, as one that counts allocations can.
	// A mutant that only they might kill gets a build of its own.
	sensitive []*test

	startup, whole  cost     // of running no test, and all
	unmutatedPasses sync.Map // from a pattern of tests to whether they pass together with no mutant on
}

// A test is a [Test] with what is known from running it alone.
type test struct {
	Test
	cost    cost
	reaches []*trial
	alone   bool // it passes without the tests before it
}

type cost struct {
	time  time.Duration
	steps int64
}

// A trace is what a launch with no mutant on did.
type trace struct {
	outcome
	cost    cost
	reached map[int]bool
}

// prepare builds the tests, checks that they pass, and learns which of them reach each mutant.
func (s *suite) prepare(ctx context.Context) (err error) {
	if s.workers, err = s.takeWorkers(min(s.Workers, len(s.trials))); err != nil {
		return err
	}
	if s.tests = s.findTests(); len(s.tests) == 0 {
		return nil
	}
	first := s.workers[0]
	s.original = s.variant(nil)
	if err := s.compileSwitched(ctx, first); err != nil {
		return fmt.Errorf("it does not build: %w", err)
	}
	whole, err := s.baseline(ctx, first)
	if err != nil {
		return err
	}
	startup, err := s.traceWithFiles(ctx, first, s.all, nil)
	if err != nil {
		return err
	}
	s.startup, s.whole = startup.cost, whole.cost
	if err := s.checkConcurrentRuns(ctx); err != nil {
		return err
	}
	return s.mapReach(ctx, startup, whole)
}

func (s *suite) findTests() (tests []*test) {
	for _, f := range s.pkg.Files {
		if !f.IsTest() {
			continue
		}
		runnable := map[string]bool{}
		for _, e := range doc.Examples(f.Syntax) {
			runnable["Example"+e.Name] = e.Output != "" || e.EmptyOutput
		}
		for _, fn := range f.Funcs() {
			name := gosrc.FuncName(fn)
			// The usual TestMain takes a *testing.M, and so is none of these.
			isTest := gosrc.IsTestFunc(fn, "Test", "T") || gosrc.IsFuzzTarget(fn) || runnable[name]
			if isTest && (s.Run == nil || s.Run.MatchString(name)) {
				tests = append(tests, &test{Test: Test{Name: name, File: f.Path, Line: f.Line(fn.Pos())}})
			}
		}
	}
	return tests
}

// baseline returns a passing run of the tests, after setting aside those that fail only because of the switches.
func (s *suite) baseline(ctx context.Context, w *worker) (trace, error) {
	whole, err := s.traceWithFiles(ctx, w, s.all, s.tests)
	if err != nil || whole.kind == passed {
		return whole, err
	}
	requests := len(s.requests)
	if plain, err := s.traceWithFiles(ctx, w, s.original, s.tests); err != nil {
		return trace{}, err
	} else if plain.kind != passed {
		return trace{}, plain.describe()
	}
	if len(s.requests) > requests {
		return s.baseline(ctx, w) // The original has brought more files into the copy.
	}
	for whole.kind != passed && err == nil {
		i := slices.IndexFunc(s.tests, func(t *test) bool { return t.Name == whole.test })
		switch {
		case s.all == s.original:
			return trace{}, whole.describe() // It passed a moment ago, so it is flaky.
		case i >= 0:
			s.sensitive = append(s.sensitive, s.tests[i])
			s.tests = slices.Delete(s.tests, i, i+1)
		default:
			s.tests, s.sensitive = s.findTests(), nil
			s.unswitchAll()
		}
		whole, err = s.traceWithFiles(ctx, w, s.all, s.tests)
	}
	return whole, err
}

// checkConcurrentRuns has all workers run the tests at once, which also fills the go command's cache for any test that builds.
// It keeps to one worker if they fail, as they do over a fixed port. Every mutant would otherwise seem killed.
func (s *suite) checkConcurrentRuns(ctx context.Context) error {
	if len(s.workers) == 1 {
		return nil
	}
	together := func(do func(*worker) error) error {
		var group errgroup.Group
		for _, w := range s.workers {
			group.Go(func() error { return do(w) })
		}
		return group.Wait()
	}
	start := time.Now()
	err := together(func(w *worker) error {
		for _, request := range s.requests {
			w.copy.Supply(request)
		}
		_, err := s.compile(ctx, w, s.all)
		return err
	})
	if err != nil {
		return err
	}
	l := launch{variant: s.all, tests: s.tests, limits: s.whole.limits()}
	l.limits.time += time.Since(start)
	l.limits = l.limits.extended()
	var failed atomic.Bool
	err = together(func(w *worker) error {
		o, err := s.launch(ctx, w, l)
		failed.CompareAndSwap(false, o.kind != passed)
		return err
	})
	if failed.Load() {
		s.workers = s.workers[:1]
	}
	return err
}

// mapReach runs each test alone, so that none hides code from another behind a cache or a sync.Once.
func (s *suite) mapReach(ctx context.Context, startup, whole trace) error {
	all := slices.Concat(s.tests, s.sensitive)
	alone := func(ctx context.Context, w *worker, t *test) (trace, error) {
		// Alone, a test may wait for what another would have done.
		return s.trace(ctx, w, launch{variant: s.all, tests: []*test{t}, limits: limits{time: s.whole.limits().extended().time}})
	}
	err := inWorkers(ctx, s, "traced test", all, alone, func(t *test, own trace) {
		t.cost, t.alone = own.cost, own.kind == passed
		// What a test that needs the others would have gone on to reach is not known.
		needsOthers := !t.alone && !slices.Contains(s.sensitive, t)
		for _, m := range s.trials {
			if own.reached[m.number] || needsOthers && whole.reached[m.number] {
				t.reaches = append(t.reaches, m)
			}
		}
	})
	for _, t := range all {
		for _, m := range t.reaches {
			m.tests = append(m.tests, t)
			if m.static = startup.reached[m.number]; !m.static {
				t.Reached++
			}
		}
	}
	for _, m := range s.trials {
		if m.together = m.tests == nil && whole.reached[m.number]; m.together || !m.Switched() {
			m.tests = all
		}
	}
	return err
}

// trace is [suite.launch] with no mutant on, for what it reaches and costs.
func (s *suite) trace(ctx context.Context, w *worker, l launch) (t trace, err error) {
	l.traced = true
	t.reached, t.cost.steps, err = w.traced(func() (err error) {
		t.outcome, err = s.launch(ctx, w, l)
		return err
	})
	t.cost.time = t.took
	return t, err
}
