package mutate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutate/toggle"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A launch is one run of a test binary. Each mutant gets new processes, so that it acts on package variables too and
// leaves nothing behind for the next.
type launch struct {
	binary string
	tests  []*test
	mutant int    // the switch to turn on, or 0
	trace  string // the file to record reached switches in, or ""
	limits limits
}

type limits struct {
	time  time.Duration
	steps int64 // 0 means any number
}

// A kind is the way in which a launch ended.
type kind int

const (
	passed   kind = iota
	asserted      // a test failed
	crashed       // the process panicked or exited
	overran       // it passed a limit
)

// An outcome is how a launch ended.
type outcome struct {
	kind   kind
	test   string // the first that failed, if that is known
	reason string
	output string
}

func (o outcome) failed() bool { return o.kind == asserted || o.kind == crashed }

// launch runs tests as `go test -failfast` would, but with chance taken out of them where that can be done.
func (s *suite) launch(ctx context.Context, l launch) (outcome, error) {
	args := append([]string{"-test.failfast", "-test.run=" + pattern(l.tests)}, s.Args...)
	spec := s.ws.Builder.Process(l.binary, s.pkg.Dir, target.Limits{Memory: s.Memory}, args...)
	if spec.Dir = s.pkg.Dir; s.rooms != nil {
		room, err := s.rooms.take()
		if err != nil {
			return outcome{}, err
		}
		defer s.rooms.give(room)
		spec.Dir = room.Dir
	}
	spec.Env = slices.Concat(spec.Env, s.switchEnv(l), []string{
		"PATH=" + filepath.Join(s.ws.Tool.GOROOT, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TMPDIR=" + s.scratch, // A test that is cut short does not clean up.
		"GODEBUG=" + strings.TrimSuffix("randautoseed=0,"+os.Getenv("GODEBUG"), ","),
		"GNAW_SEED=" + cmp.Or(os.Getenv("GNAW_SEED"), "1"),
		"GNAW_SHRINK_TIME=0", // Any failure will do, and shrinking one could run into a limit.
	})
	p, err := proc.Start(ctx, spec)
	if err != nil {
		return outcome{}, err
	}
	o := classify(p.WaitFor(l.limits.time))
	if o.failed() && o.test == "" && len(l.tests) == 1 {
		o.test = l.tests[0].Name
	}
	return o, ctx.Err()
}

// switchEnv returns what package toggle is told about a launch.
func (s *suite) switchEnv(l launch) []string {
	return []string{
		toggle.EnvMutant + "=" + strconv.Itoa(l.mutant),
		toggle.EnvSteps + "=" + strconv.FormatInt(l.limits.steps, 10),
		toggle.EnvTrace + "=" + l.trace,
		toggle.EnvCount + "=" + strconv.Itoa(len(s.trials)),
	}
}

func pattern(tests []*test) string { return "^(" + strings.Join(names(tests), "|") + ")$" }

func names(tests []*test) (list []string) {
	for _, t := range tests {
		list = append(list, t.Name)
	}
	return list
}

var (
	failedTest = regexp.MustCompile(`--- FAIL: ([^\s/]+) \(`)
	crash      = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	// A property catches a panic, and reports it as it would a failed assertion.
	caught    = regexp.MustCompile(`(?m)^\s+\S.*\.go:\d+: (panic: .*)`)
	outOfRoom = regexp.MustCompile(`(?m)^(fatal error|runtime): .*(out of memory|cannot allocate memory)`)
)

// classify reads how a test binary ended. Running out of memory or into a deadlock counts with running out of time:
// which of them ends an endless loop first is up to the machine, and a verdict must not be.
func classify(r proc.Result) outcome {
	if r.Code == 0 && !r.TimedOut {
		return outcome{}
	}
	o := outcome{kind: overran, output: r.Output}
	failure := failedTest.FindStringSubmatch(r.Output)
	switch {
	case failure != nil:
		o.kind, o.test = asserted, failure[1]
		if r.Code == 2 && !r.TimedOut {
			o.kind, o.reason = crashed, crash.FindString(r.Output)
		} else if message := caught.FindStringSubmatch(r.Output); message != nil {
			o.kind, o.reason = crashed, message[1]
		}
	case r.TimedOut:
		o.reason = "it ran out of time"
	case strings.Contains(r.Output, toggle.Runaway):
		o.reason = "it ran out of steps"
	case strings.Contains(r.Output, "all goroutines are asleep"):
		o.reason = "it deadlocked"
	case outOfRoom.MatchString(r.Output) || r.Starved() || r.Signal == "killed":
		o.reason = "it ran out of memory"
	default:
		o.kind, o.reason = crashed, cmp.Or(crash.FindString(r.Output), r.Signal, fmt.Sprintf("exit status %d", r.Code))
	}
	return o
}

// describe says why tests fail with no mutant on.
func (o outcome) describe() error {
	const shown = 10 // lines: enough for an assertion's message or the top of a stack
	lines := strings.Split(strings.TrimSpace(o.output), "\n")
	if i := slices.IndexFunc(lines, failedTest.MatchString); i >= 0 {
		lines = lines[i:]
	}
	what := cmp.Or(o.test, "its test binary") + " fails with no mutant on"
	if o.kind == overran {
		what += ": " + o.reason
	}
	return fmt.Errorf("%s, so the package is skipped\n%s", what, strings.Join(lines[:min(shown, len(lines))], "\n"))
}
