package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutation/switches"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// A launch is one run of a test binary. Each mutant gets new processes, so that it acts on package variables too and
// leaves nothing behind for the next.
type launch struct {
	variant *variant
	tests   []*test
	mutant  int // the switch to turn on, or 0
	traced  bool
	flags   []string
	limits  limits
}

type limits struct {
	time  time.Duration
	steps int64 // 0 means any number
}

// A kind is the way in which a launch ended.
type kind int

const (
	passed    kind = iota
	asserted       // a test failed
	crashed        // the process panicked or exited
	overLimit      // it passed a limit
)

// An outcome is how a launch ended.
type outcome struct {
	kind   kind
	test   string // the first that failed, if that is known
	reason string
	output string
	took   time.Duration
}

func (o outcome) failed() bool { return o.kind == asserted || o.kind == crashed }

// attempts is how often tests are run while [mayBeChance] holds.
const attempts = 4

var errSignalled = mutantError{errors.New("its tests keep being killed by a signal from outside: check whether the machine is out of memory")}

// launch runs tests, and runs them again if a signal from outside or a pause of the machine may have made them fail.
func (s *suite) launch(ctx context.Context, w *worker, l launch) (outcome, error) {
	var e testrun.Result
	for range attempts {
		var err error
		if e, err = s.start(ctx, w, l); err != nil {
			return outcome{}, err
		}
		if !mayBeChance(e) {
			return l.outcome(e), nil
		}
	}
	if !e.FromOutside() {
		return l.outcome(e), nil
	}
	// Tests of signal handling send one to their own process, and a mutant may leave it unhandled. No program can
	// handle SIGKILL, so that one says nothing about a mutant.
	if mutated := l.mutant != 0 || l.variant != s.all && l.variant != s.original; mutated && e.Signal != "killed" {
		unmutated, err := s.start(ctx, w, launch{variant: s.all, tests: l.tests, limits: l.limits})
		if err != nil || !unmutated.FromOutside() {
			return l.outcome(e), err
		}
	}
	return outcome{}, errSignalled
}

// mayBeChance reports whether a process may have failed because of a pause or a signal from outside.
func mayBeChance(e testrun.Result) bool {
	if e.TimedOut {
		return false // The signal was gnaw's, and its timer counts no pause.
	}
	return e.Code != 0 && (e.Paused || e.FromOutside() || testrun.MentionsSignal(e.Output))
}

func (l launch) outcome(e testrun.Result) outcome {
	o := classify(e.Result)
	if o.took = e.Took; o.failed() && o.test == "" && len(l.tests) == 1 {
		o.test = l.tests[0].Name
	}
	return o
}

// start runs tests once, as `go test -failfast` would, but with fixed random seeds.
func (s *suite) start(ctx context.Context, w *worker, l launch) (testrun.Result, error) {
	binary, err := s.compile(ctx, w, l.variant)
	if err != nil {
		return testrun.Result{}, err
	}
	set := settings{mutant: l.mutant, steps: l.limits.steps}
	if l.traced {
		set.traced = len(s.trials)
	}
	args := slices.Concat([]string{"-test.failfast", "-test.run=" + pattern(l.tests)}, l.flags, w.args(s.Args))
	spec := s.ws.Builder.WithVariant(w.variantInCopy(l.variant, set)).Process(binary, w.copy.Path(s.pkg.Dir), target.Limits{Memory: s.Memory}, args...)
	spec.Env = append(spec.Env,
		"GODEBUG="+strings.TrimSuffix("randautoseed=0,"+os.Getenv("GODEBUG"), ","),
		"GNAW_SEED="+cmp.Or(os.Getenv("GNAW_SEED"), "1"),
		"GNAW_SHRINK_TIME=0", // Any failure will do, and shrinking one could run into a limit.
	)
	return testrun.RunOnce(ctx, spec, testrun.Options{Timeout: l.limits.time})
}

func pattern(tests []*test) string { return "^(" + strings.Join(names(tests), "|") + ")$" }

func names(tests []*test) (list []string) {
	for _, t := range tests {
		list = append(list, t.Name)
	}
	return list
}

// classify reads how a test binary ended. Running out of memory or into a deadlock counts with running out of time:
// which of them ends an endless loop first is up to the machine, and a verdict must not be.
func classify(r proc.Result) outcome {
	if r.Code == 0 && !r.TimedOut {
		return outcome{}
	}
	o := outcome{kind: overLimit, output: r.Output}
	test, _ := testrun.FirstFailed(r.Output)
	switch {
	case test != "":
		o.kind, o.test = asserted, test
		if r.Code == 2 && !r.TimedOut {
			o.kind, o.reason = crashed, testrun.CrashLine(r.Output)
		} else if caught := testrun.CaughtPanic(r.Output); caught != "" {
			o.kind, o.reason = crashed, caught
		}
	case r.TimedOut:
		o.reason = "it ran out of time"
	case strings.Contains(r.Output, switches.OutOfSteps):
		o.reason = "it ran out of steps"
	case testrun.Deadlocked(r.Output):
		o.reason = "it deadlocked"
	case testrun.OutOfMemory(r.Output):
		o.reason = "it ran out of memory"
	default:
		o.kind, o.reason = crashed, cmp.Or(testrun.CrashLine(r.Output), r.Signal, fmt.Sprintf("exit status %d", r.Code))
	}
	return o
}

// describe says why tests fail with no mutant on.
func (o outcome) describe() error {
	const shown = 10 // lines: enough for an assertion's message or the top of a stack
	_, rest := testrun.FirstFailed(o.output)
	lines := strings.Split(strings.TrimSpace(rest), "\n")
	what := cmp.Or(o.test, "its test binary") + " fails with no mutant on"
	if o.kind == overLimit {
		what += ": " + o.reason
	}
	return fmt.Errorf("%s, so the package is skipped\n%s", what, strings.Join(lines[:min(shown, len(lines))], "\n"))
}
