//go:build unix

package worker

import (
	"encoding/gob"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const serveArg = "serve"

// TestMain lets the test binary be a worker. Its target obeys its input, and takes an edge if that starts with "edge".
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args[1:], serveArg) {
		m.Run()
		return
	}
	var f fakeTesting
	counters := make([]byte, 64)
	Serve(f.target(func(t *testing.T, input string) {
		if strings.HasPrefix(input, "edge") {
			counters[40]++
		}
		if input == "exit" {
			os.Exit(3)
		}
		f.obey(t, strings.TrimPrefix(input, "edge "))
	}), counters)
}

// A client is gnaw's end of a worker.
type client struct {
	*testing.T
	cmd    *exec.Cmd
	orders *gob.Encoder
	events *gob.Decoder
	shared wire.Shared
}

func (c *client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func startWorker(t *testing.T) *client {
	c := &client{T: t, cmd: exec.Command(os.Args[0], serveArg)}
	ordersIn, ordersOut, err := os.Pipe()
	c.check(err)
	defer ordersIn.Close()
	eventsIn, eventsOut, err := os.Pipe()
	c.check(err)
	defer eventsOut.Close()
	file, err := os.Create(filepath.Join(t.TempDir(), "shared"))
	c.check(err)
	defer file.Close()
	c.check(file.Truncate(int64(wire.SharedSize(64))))
	mem, unmap, err := wire.Map(file)
	c.check(err)

	c.cmd.ExtraFiles, c.cmd.Stderr = []*os.File{ordersIn, eventsOut, file}, os.Stderr
	c.cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	c.check(c.cmd.Start())
	t.Cleanup(func() {
		ordersOut.Close()
		if c.cmd.ProcessState == nil {
			c.check(c.cmd.Wait()) // A worker ends well once its orders end.
		}
		eventsIn.Close()
		c.check(unmap())
	})
	c.orders, c.events, c.shared = gob.NewEncoder(ordersOut), gob.NewDecoder(eventsIn), wire.NewShared(mem)
	c.check(c.events.Decode(new(wire.Event)))
	c.check(c.orders.Encode(wire.Start{MaxLen: 64}))
	return c
}

// A result holds the events of one turn.
type result struct {
	found, failed []string // inputs
	needsMessages bool
	repeats       []int
}

func (c *client) run(turn wire.Turn) (r result) {
	c.Helper()
	c.shared.Tried = 0
	c.check(c.orders.Encode(turn))
	for {
		var e wire.Event
		switch c.check(c.events.Decode(&e)); {
		case e.Found != nil:
			r.found = append(r.found, string(e.Found.Input))
		case e.Failed != nil:
			r.failed, r.needsMessages = append(r.failed, string(e.Failed.Input)), r.needsMessages || e.Failed.NeedsMessages
		default:
			r.repeats = e.Paused.Repeats
			return r
		}
	}
}

// turnOf returns a turn that runs just the given inputs.
func turnOf(inputs ...string) wire.Turn {
	turn := wire.Turn{Inputs: uint64(len(inputs))}
	for _, input := range inputs {
		turn.Try = append(turn.Try, []byte(input))
	}
	return turn
}

func TestATurnEndsAtItsCount(t *testing.T) {
	c := startWorker(t)
	turn := turnOf("skip", "pass", "skip")
	turn.Inputs = 2
	if c.run(turn); c.shared.Executions != 2 || c.shared.Tried != 2 || c.shared.Skips != 1 || c.shared.Running {
		t.Errorf("ran %d inputs, tried %d and skipped %d", c.shared.Executions, c.shared.Tried, c.shared.Skips)
	}
	// The third input is gnaw's to hand out again, so these are all mutants.
	if c.run(wire.Turn{Inputs: 100}); c.shared.Executions != 102 || c.shared.Tried != 0 {
		t.Errorf("ran %d inputs and tried %d, want 102 and 0", c.shared.Executions, c.shared.Tried)
	}
}

func TestOnlySeedsRunAfterStop(t *testing.T) {
	c := startWorker(t)
	c.shared.Stop.Store(true)
	turn := turnOf("panic seed", "seed", "stored")
	turn.Seeds = 2
	if c.run(turn); c.shared.Executions != 2 || string(c.shared.Input()) != "seed" {
		t.Errorf("ran %d inputs, the last of them %q", c.shared.Executions, c.shared.Input())
	}
}

func TestCoverageIsCreditedToAnInputThatPasses(t *testing.T) {
	turn := turnOf("edge panic", "edge first", "edge second")
	turn.Inputs += 2 // New coverage may make an input run again.
	if got := startWorker(t).run(turn).found; !slices.Equal(got, []string{"edge first"}) {
		t.Errorf("found %q", got)
	}
}

func TestTheInputOutlivesTheWorker(t *testing.T) {
	c := startWorker(t)
	c.check(c.orders.Encode(turnOf("pass", "exit", "pass")))
	if err := c.cmd.Wait(); err == nil || !c.shared.Running || string(c.shared.Input()) != "exit" || c.shared.Tried != 2 {
		t.Errorf("the worker ended with %v at input %d, %q", err, c.shared.Tried, c.shared.Input())
	}
}

func TestEachFailureIsSentOnceAndThenCounted(t *testing.T) {
	c := startWorker(t)
	want := func(got result, needsMessages bool, repeats []int, failed ...string) {
		t.Helper()
		if !slices.Equal(got.failed, failed) || !slices.Equal(got.repeats, repeats) || got.needsMessages != needsMessages {
			t.Errorf("got %+v, want the failures %q, the repeats %v and needsMessages %v", got, failed, repeats, needsMessages)
		}
	}
	// A runtime error is known by its stack, whatever values its message holds.
	want(c.run(turnOf("index 1", "index 22", "slice 1", "index 333")), false, []int{2, 0}, "index 1", "slice 1")
	// Without the program's messages, any difference in a text counts.
	want(c.run(turnOf("fatal 1", "fatal 2", "fatal 1", "slice 22")), true, []int{0, 1, 1, 0}, "fatal 1", "fatal 2")

	turn := turnOf("fatal too big: 1", "fatal too big: 2", "fatal too small: 3", "panic too big: 4", "panic too big: 5")
	turn.Messages = &wire.Messages{List: []cause.Message{cause.Parse("too big: %d"), cause.Parse("too small: %d")}}
	want(c.run(turn), false, []int{0, 0, 0, 0, 1, 0, 1}, "fatal too big: 1", "fatal too small: 3", "panic too big: 4")
}
