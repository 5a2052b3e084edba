package fuzz

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/go-cmp/cmp"
)

// A Call is one operation on a system, with the same on its model. [Both] makes one.
type Call struct {
	system func() reply
}

// reply is what the system has answered.
type reply struct {
	show  func(*T) string
	model func() (diff string) // runs the model, and compares
}

// Both returns a call whose two results must be equal, as for [Equal]. The system's function may run on any
// goroutine, and must not draw. The model's runs on the property's, perhaps many times and in any order of the calls.
func Both[R any](system, model func() R, options ...cmp.Option) Call {
	return Call{func() reply {
		got := system()
		return reply{func(t *T) string { return t.show(got) }, func() string { return diff(model(), got, options) }}
	}}
}

const (
	// maxConcurrent keeps the orders of the calls few enough to try them all.
	maxConcurrent = 6
	// goroutineDraw names the draw that puts a step on a goroutine.
	goroutineDraw = "goroutine"
)

// A concurrentCall is a step that runs beside others.
type concurrentCall struct {
	Call
	step, goroutine int
	name            string
	began, ended    int64 // on a clock that ticks at each of those
	reply
}

// runNow makes a call with nothing beside it.
func (c Call) runNow(t *T) {
	if d := c.system().model(); d != "" {
		t.disagree("(-model +system)\n" + d)
	}
}

// disagree has one message for calls alone and together, so that a bug which shows either way is one finding.
func (t *T) disagree(how string) { t.Fatal("the system disagrees with the model:", how) }

// drawConcurrent draws a step for one of the goroutines.
func (m Machine) drawConcurrent(t *T, command Command) *concurrentCall {
	defer m.beginStep(t, command)()
	goroutine := Int(1, m.Goroutines).Draw(t, goroutineDraw)
	return &concurrentCall{Call: command.Call(t), step: t.steps, goroutine: goroutine, name: command.Name}
}

// runConcurrently makes the calls, and fails the case unless they are linearizable.
func (m Machine) runConcurrently(t *T, calls []*concurrentCall) {
	if len(calls) == 0 {
		return
	}
	lists := map[int][]*concurrentCall{}
	for _, c := range calls {
		lists[c.goroutine] = append(lists[c.goroutine], c)
	}
	t.concurrent = t.concurrent || len(lists) > 1
	var clock, ready atomic.Int64
	var running sync.WaitGroup
	for _, first := range calls {
		if list := lists[first.goroutine]; list[0] == first {
			running.Go(func() {
				defer t.recoverElsewhere()
				awaitOthers(&ready, len(lists))
				for _, c := range list {
					c.began = clock.Add(1)
					c.reply = c.system()
					c.ended = clock.Add(1)
				}
			})
		}
	}
	if running.Wait(); t.Failed() || t.Skipped() {
		t.stop()
	}
	// Several orders may give these results, and leave the model in different states.
	if !m.linearize(calls, func() bool { return m.Observe == nil || t.passes(m.Observe) }) && !m.linearize(calls, func() bool { return true }) {
		t.disagree("no order of the calls gives these results" + history(t, calls))
	}
	m.observe(t)
}

// awaitOthers lets the goroutines start together. Waking one takes far longer than most calls do, so it spins, briefly.
func awaitOthers(ready *atomic.Int64, all int) {
	ready.Add(1)
	for spins := 1 << 18; spins > 0 && ready.Load() < int64(all) && (spins < 1<<18 || runtime.GOMAXPROCS(0) > 1); {
		spins--
	}
}

// linearize looks for an order of the calls in which the model gives their results and then is accepted, and in which
// none comes before one that had ended when it began. It leaves the model at the end of that order, or else as it was.
func (m Machine) linearize(calls []*concurrentCall, accept func() bool) bool {
	if len(calls) == 0 {
		return accept()
	}
	for i, c := range calls {
		if slices.ContainsFunc(calls, func(other *concurrentCall) bool { return other.ended < c.began }) {
			continue
		}
		restore := m.Save()
		if c.model() == "" && m.linearize(slices.Delete(slices.Clone(calls), i, i+1), accept) {
			return true
		}
		restore()
	}
	return false
}

func history(t *T, calls []*concurrentCall) string {
	var lines strings.Builder
	for _, c := range calls {
		fmt.Fprintf(&lines, "\nstep %d, %s on goroutine %d, gave %s", c.step, plain(c.name), c.goroutine, c.show(t))
	}
	return lines.String()
}

// recoverElsewhere is deferred by a goroutine of the case's that is not the property's.
func (t *T) recoverElsewhere() {
	if value := recover(); value != nil && !t.stopped.Load() {
		t.record(t.panicEvent(value), true)
	}
}

// passes reports whether f would fail the case, and leaves no trace of it.
func (t *T) passes(f func(*T)) bool {
	log, letPanic := t.log, t.letPanic
	t.letPanic = false
	t.guard(f)
	passed := t.failure == nil
	t.log, t.letPanic, t.failures, t.failure, t.discarded = log, letPanic, nil, nil, nil
	t.stopped.Store(false)
	return passed
}

// Whether a case with goroutines fails is up to the scheduler. So it gets up to so many runs.
const (
	randomRuns = 20   // for one of many random cases
	shrinkRuns = 100  // for one of many candidates
	knownRuns  = 2000 // for one that has failed before
)

// untilFailure returns the T of the first run that fails, has no goroutines, or is the last.
func untilFailure(runs int, run func() *T) *T {
	for {
		if t := run(); t.failure != nil || !t.concurrent || runs == 1 {
			return t
		}
		runs--
	}
}
