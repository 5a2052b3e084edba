package fuzz

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// tb lets T embed testing.TB without exporting it.
type tb = testing.TB

// T is one case of a property. It is a [testing.TB] whose failures, logs and
// cleanups belong to that case alone, and whose Skip methods discard the case.
//
// Draws, labels and the methods that end the case must be called from the
// property's goroutine. A T is valid until the property returns.
type T struct {
	tb
	site   line // where Check was called, for events with no line of the user's
	source choice.Source

	draws      int // the named draws and steps begun so far
	steps      int // those of them that are steps
	exchanges  int // the requests that an extension has sent
	depth      int // the generators now running
	recursion  recursion
	secrets    secrets
	concurrent bool // a machine has made calls from several goroutines
	inBubble   bool

	// shared guards the case's draws and counts where other goroutines get to them: in Fault, and in an extension.
	shared     sync.Mutex
	faultCalls map[string]int

	drawLog *drawLog // if set, records the draws
	example *pinned  // if set, supplies the draws
	stats   *stats   // if set, counts the labels
	// If set, onEscape is called when the property leaves by runtime.Goexit or,
	// if letPanic, by a panic, which then goes on as if nothing had seen it.
	onEscape func()
	letPanic bool

	stopped atomic.Bool // the verdict is final, and the stack is unwinding

	mu        sync.Mutex
	log       []*event
	failures  []*event // of the log
	failure   *event   // the last of those
	discarded *event
	cleanups  []func()
	ctx       context.Context
	cancel    context.CancelFunc
	helpers   map[uintptr]bool
}

// stopSignal unwinds a case that has its verdict. A panic is far cheaper than
// the goroutine for each case that runtime.Goexit would need.
type stopSignal struct{}

func (stopSignal) Error() string {
	return "fuzz: Fatal, Skip or Assume ended the case; they must be called from the property's goroutine"
}

// run runs the case that t.source has begun.
func (t *T) run(property func(*T)) {
	t.draws, t.steps, t.exchanges = 0, 0, 0
	t.depth, t.recursion, t.secrets = 0, recursion{}, nil
	t.log, t.failures, t.failure, t.discarded = nil, nil, nil, nil
	t.ctx, t.cancel, t.concurrent, t.faultCalls = nil, nil, false, nil
	t.stopped.Store(false)
	t.guard(property)
	t.cleanUp()
}

// guard calls f, and turns a panic into the case's failure.
func (t *T) guard(f func(*T)) {
	returned := false
	defer func() {
		if returned {
			return
		}
		var value any
		// The runtime would print a panic's value with any secret in it, and nothing recovers one from a bubble.
		if t.stopped.Load() || !t.letPanic || t.secrets != nil || t.inBubble {
			value = recover()
		}
		switch {
		case value == nil:
			t.stopped.Store(true)
			if t.cleanUp(); t.onEscape != nil {
				t.onEscape()
			}
		case !t.stopped.Load():
			t.record(t.panicEvent(value), true)
			t.stopped.Store(true)
		}
	}()
	f(t)
	returned = true
}

func (t *T) cleanUp() {
	for f := t.nextCleanup(); f != nil; f = t.nextCleanup() {
		t.guard(func(*T) { f() })
	}
}

// nextCleanup cancels the context, and takes the last cleanup if there is one.
func (t *T) nextCleanup() (f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cancel != nil {
		t.cancel()
	}
	if n := len(t.cleanups); n > 0 {
		f, t.cleanups = t.cleanups[n-1], t.cleanups[:n-1]
	}
	return f
}

// record logs an event. Once the case has stopped, nothing changes its verdict:
// not a cleanup that misses what was cut short, nor a recover that caught the stopSignal.
func (t *T) record(e *event, failed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log = append(t.log, e)
	if failed && !t.stopped.Load() {
		t.failure, t.failures = e, append(t.failures, e)
	}
}

func (t *T) stop() {
	t.stopped.Store(true)
	panic(stopSignal{})
}

func (t *T) discard(e *event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stopped.Load() {
		t.discarded = e
	}
	t.stop()
}

// abort fails the case for a fault of its generators, which shrinking could not explain better.
func (t *T) abort(text string) {
	e := newEvent("fuzz: " + text)
	e.final = true
	t.record(e, true)
	t.stop()
}

// Assume discards the case unless cond holds. A run that discards too many
// cases fails, so prefer a generator that makes only valid values.
func (t *T) Assume(cond bool) {
	if !cond {
		t.discard(newEvent("Assume"))
	}
}

// Log records text, which is shown if this case is the one reported.
func (t *T) Log(args ...any) { t.record(newEvent(fmt.Sprintln(args...)), false) }

// Logf is Log with a format.
func (t *T) Logf(format string, args ...any) { t.record(newEvent(fmt.Sprintf(format, args...)), false) }

// Error fails the case with a message, and lets it go on.
func (t *T) Error(args ...any) { t.record(newEvent(fmt.Sprintln(args...)), true) }

// Errorf is Error with a format.
func (t *T) Errorf(format string, args ...any) {
	t.record(newEvent(fmt.Sprintf(format, args...)), true)
}

// Fatal fails the case with a message, and ends it.
func (t *T) Fatal(args ...any) {
	t.Error(args...)
	t.stop()
}

// Fatalf is Fatal with a format.
func (t *T) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	t.stop()
}

// Fail fails the case, and lets it go on.
func (t *T) Fail() {
	if !t.Failed() {
		t.Error("failed")
	}
}

// FailNow fails the case, and ends it.
func (t *T) FailNow() {
	t.Fail()
	t.stop()
}

// Failed reports whether the case has failed.
func (t *T) Failed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure != nil
}

// Skip discards the case, as Assume does.
func (t *T) Skip(args ...any) {
	t.Log(args...)
	t.SkipNow()
}

// Skipf is Skip with a format.
func (t *T) Skipf(format string, args ...any) {
	t.Logf(format, args...)
	t.SkipNow()
}

// SkipNow discards the case, as Assume does.
func (t *T) SkipNow() { t.discard(newEvent("Skip")) }

// Skipped reports whether the case was discarded.
func (t *T) Skipped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.discarded != nil
}

// Helper marks the calling function as a helper, so that failures name its caller's line.
func (t *T) Helper() {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.helpers == nil {
		t.helpers = map[uintptr]bool{}
	}
	t.helpers[pc[0]] = true
}

// Cleanup calls f when the case ends, last registered first.
func (t *T) Cleanup(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, f)
}

// Context returns a context that is cancelled just before the case's cleanups.
func (t *T) Context() context.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx == nil {
		t.ctx, t.cancel = context.WithCancel(context.Background())
	}
	return t.ctx
}

// TempDir returns a new directory that is removed when the case ends.
func (t *T) TempDir() string {
	dir, err := os.MkdirTemp("", "fuzz")
	t.must(err)
	t.Cleanup(func() { t.must(os.RemoveAll(dir)) })
	return dir
}

// Setenv sets an environment variable until the case ends. It cannot be used in parallel tests.
func (t *T) Setenv(key, value string) {
	old, wasSet := os.LookupEnv(key)
	t.tb.Setenv(key, value)
	t.Cleanup(func() {
		if wasSet {
			t.must(os.Setenv(key, old))
		} else {
			t.must(os.Unsetenv(key))
		}
	})
}

// Chdir changes the working directory until the case ends. It cannot be used in parallel tests.
func (t *T) Chdir(dir string) {
	old, err := os.Getwd()
	t.must(err)
	t.Setenv("PWD", dir)
	t.must(os.Chdir(dir))
	t.Cleanup(func() { t.must(os.Chdir(old)) })
}

func (t *T) must(err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// Output returns a writer that logs each write.
func (t *T) Output() io.Writer { return logWriter{t} }

type logWriter struct{ t *T }

func (w logWriter) Write(p []byte) (int, error) {
	w.t.Log(strings.TrimSuffix(string(p), "\n"))
	return len(p), nil
}
