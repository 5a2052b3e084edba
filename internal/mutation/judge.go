package mutation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutation/mutant"
)

// A trial is one mutant, with the tests that reach it and its verdict.
type trial struct {
	*mutant.Mutant
	number   int     // of its switch
	tests    []*test // those that reach it
	static   bool
	together bool // no test reaches it alone, but all of them in a row do

	verdict
	fuzzed *Fuzzed
}

type verdict struct {
	status   Status
	outcome  outcome
	ownBuild bool
}

// limits returns what tests of this cost may spend on a mutant. The fixed parts absorb a busy machine's pauses, and let
// a short loop grow long; the factors let a mutant be a slower algorithm.
func (c cost) limits() limits {
	return limits{time: time.Second + 4*c.time, steps: 2_000_000 + 10*c.steps}
}

// extended returns the limits under which a timeout is confirmed.
func (l limits) extended() limits { return limits{time: 3 * l.time, steps: 10 * l.steps} }

func (l limits) usual() limits { return l }

var statusOf = map[kind]Status{passed: Survived, asserted: Killed, crashed: Killed, overLimit: Timeout}

func (s *suite) judge(ctx context.Context, w *worker, t *trial) (v verdict, err error) {
	if t.Ignored != "" {
		return verdict{status: Ignored, outcome: outcome{reason: t.Ignored}}, nil
	}
	if len(t.tests) == 0 {
		return verdict{status: NoCoverage}, nil
	}
	robust := slices.DeleteFunc(slices.Clone(t.tests), func(t *test) bool { return slices.Contains(s.sensitive, t) })
	if t.Switched() {
		v.outcome, err = s.trySwitched(ctx, w, t, robust)
	}
	if err == nil && v.outcome.kind == passed && (!t.Switched() || len(robust) < len(t.tests)) {
		v.ownBuild = true
		v.outcome, err = s.tryEdited(ctx, w, t)
	}
	v.status, v.outcome.output = statusOf[v.outcome.kind], ""
	if errors.As(err, new(mutantError)) {
		v.status, v.outcome, err = Error, outcome{reason: err.Error()}, ctx.Err()
	}
	return v, err
}

// A mutantError keeps one mutant from getting a verdict, and no other.
type mutantError struct{ error }

// tryEdited runs every test on a mutant's own build: they cost little compared with the build.
func (s *suite) tryEdited(ctx context.Context, w *worker, t *trial) (outcome, error) {
	v, start := s.edited(t), time.Now()
	binary, err := s.compile(ctx, w, v)
	if err != nil {
		return outcome{}, mutantError{err}
	}
	defer os.RemoveAll(filepath.Dir(binary))
	all := s.whole
	for _, t := range s.sensitive {
		all.time += t.cost.time
	}
	l := launch{variant: v, tests: slices.Concat(s.tests, s.sensitive), limits: all.limits()}
	l.limits.time += time.Since(start) // A test that builds the package finds none of it in the go command's cache.
	o, err := s.launch(ctx, w, l)
	if err != nil || o.kind != overLimit {
		return o, err
	}
	l.limits = l.limits.extended()
	return s.launch(ctx, w, l)
}

// trySwitched runs tests against a mutant, the fastest first, until one fails.
func (s *suite) trySwitched(ctx context.Context, w *worker, t *trial, tests []*test) (outcome, error) {
	batches := s.batches(tests)
	if t.together {
		batches = [][]*test{tests}
	}
	o, err := s.tryBatches(ctx, w, t, batches, limits.usual)
	// Go starts each loop over a map at a random place. A mutant that fails in only half the orders then survives this
	// many more runs once in five hundred times.
	const reruns = 8
	for i := 0; t.Unordered && i < reruns && err == nil && o.kind == passed; i++ {
		o, err = s.tryBatches(ctx, w, t, batches, limits.usual)
	}
	if err != nil || o.kind != overLimit {
		return o, err
	}
	// Which test is fastest differs from run to run. So that the verdict does not, a test that fails counts before one that
	// hangs. After this many have hung, the rest are not worth a time limit each.
	const enough = 4
	for i, hung := 0, 0; len(tests) > 1 && i < len(tests) && hung < enough; i++ {
		if o, err = s.try(ctx, w, t, tests[i:i+1], limits.usual); err != nil || o.failed() {
			return o, err
		} else if o.kind == overLimit {
			hung++
		}
	}
	return s.tryBatches(ctx, w, t, batches, limits.extended)
}

func (s *suite) tryBatches(
	ctx context.Context, w *worker, t *trial, batches [][]*test, scale func(limits) limits,
) (outcome, error) {
	for _, batch := range batches {
		if o, err := s.try(ctx, w, t, batch, scale); err != nil || o.kind != passed {
			return o, err
		}
	}
	return outcome{}, nil
}

// batches orders tests by their time, and puts the quick ones together: a process costs more than most tests do.
func (s *suite) batches(tests []*test) (batches [][]*test) {
	tests = slices.SortedStableFunc(slices.Values(tests), func(a, b *test) int { return cmp.Compare(a.cost.time, b.cost.time) })
	// The first batch is worth several starts of the binary, and more than the clock's noise on a busy machine.
	// Each later one is twice as long, so a survivor needs few.
	budget := max(30*time.Millisecond, 4*s.startup.time)
	// Times taken one by one add up the noise of a busy machine, and miss that parallel tests overlap.
	var sum time.Duration
	for _, t := range s.tests {
		sum += s.ownTime(t)
	}
	if sum > s.whole.time {
		budget = time.Duration(float64(budget) * float64(sum) / float64(s.whole.time))
	}
	for len(tests) > 0 {
		n := 1
		for spent := s.ownTime(tests[0]); n < len(tests) && spent+s.ownTime(tests[n]) <= budget; n++ {
			spent += s.ownTime(tests[n])
		}
		batches, tests, budget = append(batches, tests[:n]), tests[n:], min(2*budget, time.Hour)
	}
	return batches
}

func (s *suite) ownTime(t *test) time.Duration { return max(0, t.cost.time-s.startup.time) }

// try runs some tests against a mutant in one process. If they do not pass without the other tests even with no mutant
// on, their failure proves nothing, and all the tests are run instead.
func (s *suite) try(ctx context.Context, w *worker, t *trial, tests []*test, scale func(limits) limits) (outcome, error) {
	total := s.startup
	for _, t := range tests {
		total.time, total.steps = total.time+s.ownTime(t), total.steps+t.cost.steps
	}
	l := launch{variant: s.all, tests: tests, mutant: t.number, limits: scale(total.limits())}
	o, err := s.launch(ctx, w, l)
	if err != nil || o.kind == passed {
		return o, err
	}
	if sound, err := s.passesUnmutated(ctx, w, l); err != nil || sound {
		return o, err
	}
	l.tests, l.limits = s.tests, scale(s.whole.limits())
	return s.launch(ctx, w, l)
}

// passesUnmutated reports whether a launch passes with no mutant on.
func (s *suite) passesUnmutated(ctx context.Context, w *worker, l launch) (bool, error) {
	if len(l.tests) == 1 {
		return l.tests[0].alone, nil
	}
	key := pattern(slices.SortedFunc(slices.Values(l.tests), func(a, b *test) int { return cmp.Compare(a.Name, b.Name) }))
	if sound, known := s.unmutatedPasses.Load(key); known {
		return sound.(bool), nil
	}
	l.mutant = 0
	o, err := s.launch(ctx, w, l)
	if err == nil {
		s.unmutatedPasses.Store(key, o.kind == passed)
	}
	return o.kind == passed, err
}

// checkIdle finds out whether a test can kill anything by an assertion. Faster tests may have killed its mutants first,
// so it is run alone against the killed mutants that it reaches, until it kills one. The result has Idle and Crashes set.
func (s *suite) checkIdle(ctx context.Context, w *worker, t *test) (Test, error) {
	byAssertion := func(m *trial) bool { return m.outcome.kind == asserted && m.outcome.test == t.Name }
	if t.Reached == 0 || !t.alone || slices.ContainsFunc(s.trials, byAssertion) {
		return t.Test, nil
	}
	// The likeliest come first: those that other tests killed by an assertion, in code that few tests reach.
	idle := t.Test
	idle.Idle = true
	for _, m := range slices.SortedStableFunc(slices.Values(t.reaches), func(a, b *trial) int {
		return cmp.Or(cmp.Compare(a.outcome.kind, b.outcome.kind), cmp.Compare(len(a.tests), len(b.tests)))
	}) {
		if m.status != Killed {
			continue
		}
		o, err := s.try(ctx, w, m, []*test{t}, limits.usual)
		if errors.Is(err, errSignalled) {
			return t.Test, nil // It might have killed this one.
		} else if err != nil || o.kind == asserted {
			return t.Test, err
		}
		if o.kind == crashed && !m.static {
			idle.Crashes++
		}
	}
	return idle, nil
}
