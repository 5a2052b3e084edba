package engine

import (
	"context"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// round runs a worker for the given length, and records what it found and how it ended.
func (f *gnawFuzzer) round(ctx context.Context, w *worker, length time.Duration, inputs uint64) roundResult {
	f.mu.Lock()
	if f.Target.Generated && f.stats.Executions == 0 {
		inputs = 1 // No other may take the whole timeout.
	}
	turn := f.inputs.nextTurn(w, inputs)
	timeout := timeouts{f.inputTimeout(), min(f.Limits.Timeout, leastPumpedTimeout+pumpedTimeoutFactor*f.meanRun())}
	if len(turn.Try) == 0 {
		turn.Pump = max(0, min(f.pumpTime, length/2))
		f.pumpTime -= turn.Pump
	}
	if f.messages != nil && !w.hasMessages {
		turn.Messages, w.hasMessages = &wire.Messages{List: f.messages}, true
	}
	f.mu.Unlock()

	r := w.run(ctx, turn, length, timeout)
	var messages []cause.Message
	if r.needsMessages {
		messages = append([]cause.Message{}, f.Workspace.Diagnoser.Messages(f.Target).Messages()...)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.messages == nil {
		f.messages = messages
	}
	f.inputs.endTurn(w, turn, r)
	f.stats.Executions += r.executions
	f.stats.Skips += r.skips
	f.stats.Failed += r.failed
	f.stats.Concurrent = f.stats.Concurrent || r.concurrent && !f.Schedules
	if r.lastRepeat != nil {
		r.pumped = r.time + round // A new worker has to start.
	}
	f.pumpTime += turn.Pump - r.pumped + min(r.time, length)*pumpPercent/100
	if r.death == nil {
		f.busy += r.time
		if turn.Seeds > 0 {
			// Thousands of slow seeds would otherwise use up every run's time before anything is mutated.
			r.time = min(r.time, length)
		}
		return r
	}
	f.deaths, f.attempts = f.deaths+1, r.attempts
	if ctx.Err() != nil || r.death.FromOutside() || r.lastInput == nil {
		return r
	}
	return f.blameLastInput(w, r, length, timeout)
}

// blameLastInput adds to a round's result the input on which its worker died. The caller holds f.mu.
func (f *gnawFuzzer) blameLastInput(w *worker, r roundResult, length time.Duration, timeout timeouts) roundResult {
	if action := testrun.Stopped(*r.death); action != "" {
		f.stats.Stopped = action
		return r
	}
	failure := finding.Sighting{Input: r.lastInput, Count: 1, Result: r.death}
	if f.Schedules {
		failure.Schedule = r.lastSchedule
	}
	switch {
	case r.lastRepeat != nil:
		failure.Repeat, failure.Doubtful = r.lastRepeat, true
		if r.death.TimedOut || testrun.StackOverflowed(r.death.Output) || testrun.OutOfMemory(r.death.Output) {
			failure.Signs = f.Signs & wire.Pumped
			r.suspects = append(r.suspects, Suspect{Sighting: failure})
			return r
		}
	case r.death.TimedOut && timeout.input == f.Limits.Timeout && !f.waitedOut:
		f.KnownToHang, f.waitedOut, r.time = true, true, length
	case r.death.TimedOut:
		failure.Doubtful = timeout.input < f.Limits.Timeout
	case testrun.StackOverflowed(r.death.Output):
		failure.Doubtful, f.maxStack = w.maxStack > 0, smallStack
	}
	r.failures = append(r.failures, failure)
	return r
}

// inputTimeout returns how long an input may run.
func (f *gnawFuzzer) inputTimeout() time.Duration {
	// Many generated targets reach one hang, and some hang by design.
	if f.Target.Generated && f.stats.Executions > 0 {
		return min(f.Limits.Timeout, generatedTimeout)
	}
	// While every worker has died on its first input, nothing says how long a normal input takes.
	if !f.KnownToHang || f.busy == 0 && f.stats.Executions < f.started {
		return f.Limits.Timeout
	}
	return min(f.Limits.Timeout, max(minInputTimeout, timeoutFactor*f.meanRun()))
}

func (f *gnawFuzzer) meanRun() time.Duration {
	return f.busy / time.Duration(max(1, f.stats.Executions))
}
