package worker

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/pump"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// newPump returns nil if there is nothing to repeat. A property's bytes are choices, whose repeats mean nothing.
func (w *worker) newPump(start wire.Start) *pump.Pump {
	if start.Signs&wire.Pumped == 0 || w.target.Canonical != nil {
		return nil
	}
	r := rand.New(rand.NewPCG(start.Seed, 1))
	return pump.New(pump.Config{
		Start:     start,
		Signature: w.caller.signature,
		Rand:      r,
		Edges:     w.edges,
		Timed:     w.shared.Attempts.Loops[:],
		AnyEntry:  func() []byte { return w.search.AnyEntry(r) },
		Run:       w.runPumped,
		Suspect:   func(s wire.Suspect) { w.send(wire.Event{Suspected: &s}) },
	})
}

// pumpFor tries repeated patterns for about the given time, and returns how long that took. It leaves no trace in the
// counters, so the search goes on as it would have without it.
func (w *worker) pumpFor(d time.Duration) (took time.Duration) {
	if w.pump == nil || d <= 0 {
		return 0
	}
	w.edges.Uncounted(func() {
		w.watch.overlook(func() {
			for began := time.Now(); took < d && !w.shared.Stop.Load(); took = time.Since(began) {
				w.pump.Step()
			}
		})
	})
	return took
}

// runPumped implements [pump.Config.Run]. Each run has a T of its own, and so a stack that starts small.
func (w *worker) runPumped(input []byte, r arg.Repeat, long []byte, measure func(call func())) (passed bool) {
	var p *panicked
	w.shared.BeginPumped(input, r)
	w.caller.load(long)
	passed, output := w.target.Run(func(t *testing.T) {
		defer func() {
			if value := recover(); value != nil {
				p = w.failures.catch(value)
			}
		}()
		w.target.Dirty.Store(false)
		measure(func() { w.caller.call(t) })
	})
	w.shared.Running = false
	if passed = passed && p == nil; !passed {
		if failure := w.failures.add(long, p, output); failure != nil {
			failure.Input, failure.Repeat = input, &r
			w.send(wire.Event{Failed: failure})
		}
	}
	return passed
}
