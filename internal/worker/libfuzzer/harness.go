package libfuzzer

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// DescribeEnv names a file to which a libFuzzer binary writes its target's [wire.Hello], as a gob.
	DescribeEnv = "GNAW_DESCRIBE"
	// SkipsStat starts the line that says, at a clean exit, how many inputs the target skipped.
	SkipsStat = "stat::number_of_skipped_units: "
	// TeardownFailed is the last line of a binary whose test failed once libFuzzer was done.
	TeardownFailed = "gnaw: the test failed after its last input"

	// teardownTime is how long the target's cleanups and its TestMain get once libFuzzer is done.
	teardownTime = time.Minute
)

// A Harness carries inputs from libFuzzer's thread to the test's goroutine. The target cannot run on that thread,
// because t.SkipNow and t.FailNow end the goroutine that calls them.
type Harness struct {
	ArgPicker ArgPicker // for use once AwaitSetup has returned true

	hello         wire.Hello
	ready, exited chan struct{}
	inputs        chan []byte
	verdicts      chan worker.Verdict

	serving, closed, passed atomic.Bool
	skips                   uint64
}

// NewHarness returns a harness that waits for a target.
func NewHarness() *Harness {
	return &Harness{
		ready: make(chan struct{}), exited: make(chan struct{}),
		inputs: make(chan []byte), verdicts: make(chan worker.Verdict, 1),
	}
}

// Serve runs the inputs on the test's goroutine. It returns after Close.
func (h *Harness) Serve(target worker.Target) {
	h.hello = worker.Describe(target)
	h.ArgPicker.Signature = h.hello.Signature
	h.serving.Store(true)
	close(h.ready)
	next := func() ([]byte, bool) {
		input, ok := <-h.inputs
		return input, ok
	}
	worker.Feed(target, next, func(v worker.Verdict) { h.verdicts <- v })
}

func describe(hello wire.Hello) error {
	path := os.Getenv(DescribeEnv)
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(hello), file.Close())
}

// AwaitSetup waits for the target's set-up, and reports whether it got as far as f.Fuzz.
func (h *Harness) AwaitSetup() bool {
	select {
	case <-h.ready:
		// Only libFuzzer's thread may write a file in a generated target's binary.
		err := describe(h.hello)
		if err != nil {
			fmt.Fprintln(os.Stderr, "gnaw:", err)
		}
		return err == nil
	case <-h.exited:
		return false
	}
}

// Run runs one input, and reports whether it passed. If not, it has printed why.
func (h *Harness) Run(input []byte) bool {
	h.inputs <- input
	v := <-h.verdicts
	if v.Skipped {
		h.skips++
	}
	if v.Failure != "" {
		fmt.Fprint(os.Stderr, "\n", v.Failure, "\n")
	}
	return v.Failure == ""
}

// Close lets the test finish, as it would at the end of `go test`. It returns false if the target's cleanups or its
// TestMain then fail, or do not end.
func (h *Harness) Close() bool {
	fmt.Fprint(os.Stderr, SkipsStat, h.skips, "\n")
	h.closed.Store(true)
	close(h.inputs)
	select {
	case <-h.exited:
		if h.passed.Load() {
			return true
		}
	case <-time.After(teardownTime):
		fmt.Fprintln(os.Stderr, "the test did not end within", teardownTime)
	}
	fmt.Fprintln(os.Stderr, TeardownFailed)
	return false
}

// Pass is called before Exit if the test's exit status is 0.
func (h *Harness) Pass() { h.passed.Store(true) }

// Exit takes the place of the test's os.Exit, because the process and its exit status are libFuzzer's.
// It returns only if an input has called os.Exit, which is a crash.
func (h *Harness) Exit() {
	if h.serving.Load() && !h.closed.Load() {
		worker.ReportExit()
		return
	}
	close(h.exited)
	select {}
}
