// Package worker is the loop inside a target's test binary. Package toolchain/build compiles it and the packages below it
// into the standard library, uninstrumented. So they import nothing else, and keep to the language of Go 1.25.
//
// Starting a testing.T costs far more than most inputs do. So inputs run one after another inside one real T, for as
// long as none changes it in a way that the next could notice. An input that does makes the T dirty: that T then
// finishes exactly as under `go test`, and the next input gets a new one.
package worker

import (
	"encoding/gob"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/pump"
	"github.com/gnaw-fuzz/gnaw/internal/worker/search"
	"github.com/gnaw-fuzz/gnaw/internal/worker/usage"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A Target is what the patched package testing hands over in place of running its own worker.
type Target struct {
	Func  reflect.Value     // the argument of f.Fuzz
	Seeds [][]reflect.Value // the arguments of each f.Add
	// Run calls body with a new T, waits until that has finished, and returns its verdict and output.
	Run func(body func(*testing.T)) (passed bool, output string)
	// Dirty is set by each method of T that changes its state, such as Skip, Cleanup or Fail.
	Dirty *atomic.Bool
	// Canonical returns the last input in the form that holds all its values verbatim. Only a property has one.
	Canonical func() []byte
	// Secrets returns the texts that the last input's run must not reveal. Only a property has it.
	Secrets func() []string
}

// ballast makes the collector run as seldom as it would in a program with this much more live heap.
// Its pages are never touched, so they take no real memory.
const ballast = 32 << 20

type worker struct {
	target    Target
	caller    *caller
	edges     *edges.Map
	search    *search.Search
	failures  failures
	pump      *pump.Pump // nil if no pattern is to be tried
	watch     watch
	schedules *schedules // nil if Go chooses the order of goroutines

	orders *gob.Decoder
	events *gob.Encoder
	shared wire.Shared

	seeds  uint32 // of this turn, which run even when Stop is set
	stopAt uint64 // the count of executions that ends this turn

	// How the input in flight ended, for Serve to read once its T has finished.
	input    []byte
	panicked *panicked
	skipped  bool
}

// finished is set once no input will run any more.
var finished atomic.Bool

// Serve fuzzes the target as gnaw orders, until gnaw closes the pipe.
func Serve(target Target, counters []byte) {
	w := &worker{
		target: target,
		caller: newCaller(target.Func),
		orders: gob.NewDecoder(inherit(wire.OrdersFD)),
		events: gob.NewEncoder(inherit(wire.EventsFD)),
	}
	hello := Describe(target)
	w.send(wire.Event{Hello: &hello})

	var start wire.Start
	if w.orders.Decode(&start) != nil {
		return
	}
	mem, _, err := wire.Map(inherit(wire.SharedFD))
	if err != nil {
		exitWithError(err)
	}
	w.shared = wire.NewShared(mem)
	defer runtime.KeepAlive(tuneRuntime(start))
	// The target's teardown may check that no goroutine is left.
	var watching sync.WaitGroup
	defer watching.Wait()
	defer finished.Store(true)
	parent := os.Getppid()
	watching.Go(func() { exitWithParent(parent) })

	w.edges = edges.New(counters)
	w.search = search.New(hello.Signature, start, w.edges, w.shared.Attempts.Comparisons[:], func(e wire.Entry) {
		if w.schedules != nil {
			w.schedules.foundEntry = true
		}
		w.edges.Uncounted(func() { w.send(wire.Event{Found: &e}) })
	})
	w.search.Canonical, w.search.Secrets = target.Canonical, target.Secrets
	w.edges.Uncounted(func() {
		w.pump, w.schedules, w.watch = w.newPump(start), newSchedules(start), newWatch(start, &w.input)
	})
	started := usage.Started()
	for {
		var turn wire.Turn
		if w.edges.Uncounted(func() { err = w.orders.Decode(&turn) }); err != nil {
			return
		}
		w.startTurn(turn)
		paused := wire.Paused{Pumped: w.pumpFor(turn.Pump)}
		// Each T has a goroutine and may have a subtest's, and the runtime starts a few of its own.
		own := started.Read() + 16
		for ; !w.turnIsOver(); own += 2 {
			w.runOneT()
		}
		w.edges.Uncounted(func() {
			paused.Repeats, paused.Crowded, paused.Concurrent = w.failures.takeRepeats(), w.watch.isCrowded(), started.Read() > own
			w.send(wire.Event{Paused: &paused})
		})
	}
}

func (w *worker) startTurn(turn wire.Turn) {
	if turn.Messages != nil {
		w.edges.Uncounted(func() { w.failures.messages = cause.NewIndex(turn.Messages.List) })
	}
	w.search.Adopt(turn.Adopt)
	w.search.Try(turn.Try, &w.shared.Tried)
	w.seeds, w.stopAt = uint32(turn.Seeds), ^uint64(0)
	if turn.Inputs > 0 {
		w.stopAt = w.shared.Executions + turn.Inputs
	}
}

func (w *worker) turnIsOver() bool {
	return (w.shared.Stop.Load() || w.shared.Executions >= w.stopAt) && w.shared.Tried >= w.seeds
}

// runOneT runs inputs inside one T, and records how the last of them ended once the T has finished: its subtests and
// cleanups are part of the input's run.
func (w *worker) runOneT() {
	w.panicked, w.skipped = nil, false
	passed, output := w.target.Run(w.loop)
	if !w.shared.Running {
		return
	}
	w.shared.Running = false
	if w.skipped {
		w.shared.Skips++
	}
	passed = passed && w.panicked == nil
	if !passed {
		w.shared.Failed++
		if failure := w.failures.add(w.input, w.panicked, output); failure != nil {
			failure.Schedule = w.lastSchedule()
			w.edges.Uncounted(func() { w.send(wire.Event{Failed: failure}) })
		}
	}
	w.search.EndRun(passed)
}

// loop is the fast path. It returns, or is unwound by a panic or by t.SkipNow or t.FailNow, with Running still set
// if the last input needs t to finish.
func (w *worker) loop(t *testing.T) {
	defer func() {
		// A module for Go before 1.21 can panic with nil.
		if r := recover(); r != nil || w.shared.Running && !w.target.Dirty.Load() {
			w.panicked = w.failures.catch(r)
		}
		w.skipped = t.Skipped()
	}()
	w.target.Dirty.Store(false)
	for {
		// Inside a T there are always the same goroutines of the worker's own.
		if w.shared.Executions >= w.watch.due {
			w.look()
		}
		if w.turnIsOver() {
			return
		}
		w.input = w.search.Next()
		w.shared.Begin(w.input)
		w.caller.load(w.input)
		if w.schedules != nil {
			w.callScheduled(t)
		} else {
			w.search.BeginRun()
			w.caller.call(t)
		}
		if w.target.Dirty.Load() {
			return
		}
		w.shared.Running = false
		w.search.EndRun(true)
	}
}

func (w *worker) send(e wire.Event) {
	if err := w.events.Encode(e); err != nil {
		exitWithError(err)
	}
}

func inherit(fd uintptr) *os.File { return os.NewFile(fd, "gnaw") }

func tuneRuntime(start wire.Start) []byte {
	if start.Memory > 0 {
		// Garbage alone must never reach the hard limit, which counts freed address space too.
		debug.SetMemoryLimit(start.Memory / 2)
	}
	if start.MaxStack > 0 {
		debug.SetMaxStack(min(start.MaxStack, debug.SetMaxStack(start.MaxStack)))
	}
	return make([]byte, ballast)
}

// exitWithParent ends a worker whose gnaw was killed while an input hangs. Its sleep also keeps the runtime from
// calling a deadlock fatal, so that one is a hang here as it is under `go test`.
func exitWithParent(parent int) {
	for !finished.Load() {
		if syscall.Getppid() != parent {
			syscall.Exit(1)
		}
		time.Sleep(10 * time.Millisecond) // A ticker would run instrumented code, and the teardown waits for this.
	}
}

func exitWithError(err error) {
	fmt.Fprintln(os.Stderr, "gnaw worker:", err)
	syscall.Exit(1)
}
