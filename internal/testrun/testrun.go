// Package testrun runs a test binary and says how it ended. It is the only reader of what package testing and Go's
// runtime print.
package testrun

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// Options say how long a test binary may take.
type Options struct {
	// Timeout bounds the whole process, or with Target each of its inputs.
	Timeout time.Duration
	// Target names the fuzz target whose inputs the binary runs under -test.v, and Setup bounds the time to the first.
	Target string
	Setup  time.Duration
}

// A Result is how a test binary ended.
type Result struct {
	proc.Result
	Progress
	Took   time.Duration // without pauses
	Paused bool          // the machine or the process stood still meanwhile
}

// ErrKilled says nothing about a test, so it must not pass for a failure or for a fix.
var ErrKilled = errors.New("the test binary keeps being killed from outside: see whether the machine is running out of memory")

// MaxKills is how often a process is started that is killed from outside. More is no accident.
const MaxKills = 3

// Run runs a test binary to an end that no signal from outside brought about.
func Run(ctx context.Context, spec proc.Spec, o Options) (Result, error) {
	for range MaxKills {
		if r, err := RunOnce(ctx, spec, o); err != nil || !r.FromOutside() {
			return r, err
		}
	}
	return Result{}, ErrKilled
}

// RunOnce runs a test binary, and quits it when it takes too long. The error is ctx's, or a failure to start.
func RunOnce(ctx context.Context, spec proc.Spec, o Options) (r Result, err error) {
	reader := newProgressReader(o.Target)
	spec.Tee = reader
	began := time.Now()
	p, err := proc.Start(ctx, spec)
	if err != nil {
		return r, err
	}
	timer := p.NewTimer(o.Timeout)
	defer timer.Stop()
	if o.Target != "" {
		timer.Reset(o.Setup)
	}
	for running := true; running; {
		select {
		case <-reader.nextInput:
			timer.Reset(o.Timeout)
		case <-p.Done():
			r.Result, running = p.Wait(), false
		case <-timer.C:
			r.Result, running = p.Quit(), false
		}
	}
	paused := timer.Paused()
	r.Progress, r.Took, r.Paused = reader.Progress, time.Since(began)-paused, paused > 0
	return r, context.Cause(ctx)
}

// Since returns how the process ended, with only the output from the start of one of a target's inputs.
func (r Result) Since(target, input string) proc.Result {
	if _, own, found := strings.Cut(r.Output, "=== RUN   "+target+"/"+input+"\n"); found {
		r.Output = own
	}
	return r.Result
}

// RanNothing reports whether no test matched -test.run.
func (r Result) RanNothing() bool {
	return strings.Contains(r.Output, "testing: warning: no tests to run")
}

var lastLine = regexp.MustCompile(`(?m)^(PASS|FAIL)$`)

// Finished reports whether package testing got to the end of its tests, whether they passed or not.
func (r Result) Finished() bool { return r.Code <= 1 && lastLine.MatchString(Tail(r.Output)) }
