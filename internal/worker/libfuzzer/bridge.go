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

// A Bridge carries inputs from libFuzzer's thread to the test's goroutine. The target cannot run on that thread,
// because t.SkipNow and t.FailNow end the goroutine that calls them.
type Bridge struct {
	Lens Lens // for use once Await has returned true

	ready, exited chan struct{}
	inputs        chan []byte
	verdicts      chan worker.Verdict

	serving, closed, passed atomic.Bool
	skips                   uint64
}

// NewBridge returns a bridge that waits for a target.
func NewBridge() *Bridge {
	return &Bridge{
		ready: make(chan struct{}), exited: make(chan struct{}),
		inputs: make(chan []byte), verdicts: make(chan worker.Verdict, 1),
	}
}

// Serve is the test's end. It returns after Close.
func (b *Bridge) Serve(target worker.Target) {
	hello := worker.Describe(target)
	if err := describe(hello); err != nil {
		fmt.Fprintln(os.Stderr, "gnaw:", err)
		return
	}
	b.Lens.Signature = hello.Signature
	b.serving.Store(true)
	close(b.ready)
	next := func() ([]byte, bool) {
		input, ok := <-b.inputs
		return input, ok
	}
	worker.Feed(target, next, func(v worker.Verdict) { b.verdicts <- v })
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

// Await waits for the target's set-up, and reports whether it got as far as f.Fuzz.
func (b *Bridge) Await() bool {
	select {
	case <-b.ready:
		return true
	case <-b.exited:
		return false
	}
}

// Run runs one input, and reports whether it passed. If not, it has printed why.
func (b *Bridge) Run(input []byte) bool {
	b.inputs <- input
	v := <-b.verdicts
	if v.Skipped {
		b.skips++
	}
	if v.Failure != "" {
		fmt.Fprint(os.Stderr, "\n", v.Failure, "\n")
	}
	return v.Failure == ""
}

// Close lets the test finish, as it would at the end of `go test`. It returns false if the target's cleanups or its
// TestMain then fail, or do not end.
func (b *Bridge) Close() bool {
	fmt.Fprint(os.Stderr, SkipsStat, b.skips, "\n")
	b.closed.Store(true)
	close(b.inputs)
	select {
	case <-b.exited:
		if b.passed.Load() {
			return true
		}
	case <-time.After(teardownTime):
		fmt.Fprintln(os.Stderr, "the test did not end within", teardownTime)
	}
	fmt.Fprintln(os.Stderr, TeardownFailed)
	return false
}

// Pass is called before Exit if the test's exit status is 0.
func (b *Bridge) Pass() { b.passed.Store(true) }

// Exit takes the place of the test's os.Exit, because the process and its exit status are libFuzzer's.
// It returns only if an input has called os.Exit, which is a crash.
func (b *Bridge) Exit() {
	if b.serving.Load() && !b.closed.Load() {
		worker.ReportExit()
		return
	}
	close(b.exited)
	select {}
}
