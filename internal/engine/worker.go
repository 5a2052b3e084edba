package engine

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// exitTime is how long a worker gets to exit once it has failed.
const exitTime = 3 * time.Second

// A worker is gnaw's end of one worker process.
type worker struct {
	process   *proc.Process
	orderPipe *os.File
	orders    *gob.Encoder
	events    <-chan wire.Event // closed when the process has gone
	shared    wire.Shared
	unmap     func() error

	hello       wire.Hello
	maxStack    int
	hasMessages bool
	synced      int                // how many records of the shared corpus it has
	failures    []finding.Sighting // all that it has sent, which is what its counts of repeats refer to
}

// startWorker starts a worker and waits until the target's set-up is over.
func startWorker(ctx context.Context, job Job, binary string, start wire.Start, attempts *wire.Attempts) (*worker, error) {
	sharedFile, err := os.CreateTemp(job.Workspace.Scratch, "shared-")
	if err != nil {
		return nil, job.Workspace.Store.Unusable(err)
	}
	defer os.Remove(sharedFile.Name())
	defer sharedFile.Close()

	w, err := spawn(ctx, job, binary, sharedFile)
	if err != nil {
		return nil, err
	}
	if err = w.awaitHello(ctx, job.Limits.SetupTime()); err == nil {
		longest := max(start.MaxLen+w.hello.Signature.Overhead(), job.longestInput(w.hello.Seeds))
		err = job.Workspace.Store.Unusable(w.mapShared(sharedFile, longest))
	}
	if err != nil {
		w.close(exitTime)
		return nil, err
	}
	w.shared.Attempts, w.maxStack = *attempts, start.MaxStack
	send(w, start)
	return w, nil
}

// longestInput returns the length of the longest seed file, stored input or value of f.Add. Each runs, whatever the
// limit on new inputs.
func (j Job) longestInput(added [][]byte) (longest int) {
	for _, seed := range added {
		longest = max(longest, len(seed))
	}
	for _, file := range j.files() {
		longest = max(longest, len(file.Entry.Raw()))
	}
	return longest
}

func spawn(ctx context.Context, job Job, binary string, sharedFile *os.File) (*worker, error) {
	ordersIn, ordersOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer ordersIn.Close()
	eventsIn, eventsOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ordersOut.Close())
	}
	defer eventsOut.Close()

	builder := job.Workspace.Builder
	spec := builder.Process(binary, job.Target.Dir, job.Limits, append(wire.TestFlags(job.Target.Name, job.Workspace.Scratch), job.Args...)...)
	spec.Files, spec.StderrOnly = []*os.File{ordersIn, eventsOut, sharedFile}, true
	spec.Env = append(spec.Env, property.MarkEnv+"="+property.FailureMark)
	if !builder.Tool.Options.Race && os.Getenv("GOMAXPROCS") == "" {
		// A worker has one core. With more, its collector would take them from the other workers.
		spec.Env = append(spec.Env, "GOMAXPROCS=1")
	}
	// The process serves many turns, so it must outlive this one's context.
	p, err := proc.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return nil, errors.Join(err, ordersOut.Close(), eventsIn.Close())
	}
	return &worker{process: p, orderPipe: ordersOut, orders: gob.NewEncoder(ordersOut), events: receive(eventsIn, p)}, nil
}

func receive(pipe *os.File, from *proc.Process) <-chan wire.Event {
	events := make(chan wire.Event)
	go func() {
		// A daemon that the target started may hold the pipe open.
		<-from.Done()
		_ = pipe.SetReadDeadline(time.Now().Add(time.Second))
	}()
	go func() {
		defer close(events)
		defer pipe.Close()
		for dec := gob.NewDecoder(pipe); ; {
			var e wire.Event
			if dec.Decode(&e) != nil {
				return
			}
			events <- e
		}
	}()
	return events
}

func (w *worker) awaitHello(ctx context.Context, timeout time.Duration) error {
	timer := w.process.NewTimer(timeout)
	defer timer.Stop()
	select {
	case e, alive := <-w.events:
		switch {
		case !alive:
			return setupFailure{w.process.WaitFor(exitTime)}
		case e.Hello.Problem != "":
			return errors.New(e.Hello.Problem)
		}
		w.hello = *e.Hello
		return nil
	case <-timer.C:
		return setupFailure{w.process.Quit()}
	case <-ctx.Done():
		w.process.Kill()
		return context.Cause(ctx)
	}
}

// A setupFailure is the result of a worker that ended before it sent its Hello.
type setupFailure struct{ proc.Result }

func (f setupFailure) Error() string { return testrun.SetupError(f.Result).Error() }

// mapShared sizes and maps the shared memory. Writing all of it now makes a full disk an error here, not a signal later.
func (w *worker) mapShared(file *os.File, longestInput int) error {
	if _, err := file.Write(make([]byte, wire.SharedSize(longestInput))); err != nil {
		return err
	}
	mem, unmap, err := wire.Map(file)
	if err == nil {
		w.shared, w.unmap = wire.NewShared(mem), unmap
	}
	return err
}

// send ignores errors: a worker that has died closes its events, and that is where its end is handled.
func send[M wire.Start | wire.Turn](w *worker, message M) { _ = w.orders.Encode(message) }

// A roundResult is what a worker did between an order and its next pause.
type roundResult struct {
	time                time.Duration
	executions, skips   uint64
	failed              uint64 // of those executions
	failedAnew          bool   // in a place where none of this worker had
	tried               int
	found               []wire.Entry
	failures            []finding.Sighting
	suspects            []Suspect
	needsMessages       bool
	pumped              time.Duration
	crowded, concurrent bool

	death        *proc.Result // if not nil, the worker is gone
	lastInput    corpus.Entry // what it was running then, or had just run
	lastRepeat   *arg.Repeat  // if that was a pattern
	lastSchedule *finding.Schedule
	attempts     *wire.Attempts // for the worker that replaces it
}

// timeouts say how long an input may take, and how long a repeated pattern may.
type timeouts struct{ input, pumped time.Duration }

// run gives the worker a turn of the given length, and ends it if an input then takes too long.
func (w *worker) run(ctx context.Context, turn wire.Turn, length time.Duration, timeout timeouts) roundResult {
	began, executions, skips, failed := time.Now(), w.shared.Executions, w.shared.Skips, w.shared.Failed
	w.shared.Tried = 0
	w.shared.Stop.Store(false)
	send(w, turn)
	r := w.listen(ctx, length, timeout)
	r.time, r.tried = time.Since(began), int(w.shared.Tried)
	r.executions, r.skips = w.shared.Executions-executions, w.shared.Skips-skips
	r.failed = w.shared.Failed - failed
	if r.death != nil {
		if w.shared.Running && !w.shared.IsPumped() {
			r.failed++
		}
		// A goroutine can bring the process down after its input has returned, but only an input can hang.
		if w.shared.Running || w.shared.Executions > 0 && !r.death.TimedOut {
			r.lastInput, r.lastRepeat = decode(w.hello.Signature, w.shared.Input()), w.shared.Repeat()
			r.lastSchedule = scheduleOf(w.shared.Schedule())
		}
		r.attempts = w.attempts()
		w.close(exitTime)
	}
	return r
}

func (w *worker) listen(ctx context.Context, length time.Duration, timeout timeouts) (r roundResult) {
	over, hung := time.NewTimer(length), w.process.NewTimer(timeout.input)
	hung.Stop()
	defer over.Stop()
	defer hung.Stop()
	var death proc.Result
	for begun := ^uint64(0); ; {
		select {
		case e, alive := <-w.events:
			if !alive {
				death = cmp.Or(death, w.process.WaitFor(exitTime))
				r.death = &death
				return r
			}
			w.handle(e, &r)
			if e.Paused != nil && death == (proc.Result{}) {
				return r
			}
		case <-over.C:
			w.shared.Stop.Store(true)
			if begun = w.shared.Executions + w.shared.PumpedRuns; w.shared.Running && w.shared.IsPumped() {
				hung.Reset(timeout.pumped)
			} else {
				hung.Reset(timeout.input)
			}
		case <-hung.C:
			// No input has begun for a whole timeout, so the one that is running hangs.
			if begun == w.shared.Executions+w.shared.PumpedRuns {
				death = w.process.Quit()
			} else {
				over.Reset(0)
			}
		case <-ctx.Done():
			// An idle worker is left to run its teardown, but Ctrl-C does not wait for a slow input.
			ctx, timeout = context.Background(), timeouts{minInputTimeout, minInputTimeout}
			over.Reset(0)
		}
	}
}

func (w *worker) handle(e wire.Event, r *roundResult) {
	switch {
	case e.Found != nil:
		r.found = append(r.found, *e.Found)
	case e.Failed != nil:
		f := finding.Sighting{Input: decode(w.hello.Signature, e.Failed.Input), Repeat: e.Failed.Repeat, Schedule: scheduleOf(e.Failed.Schedule), Count: 1}
		f.Result = &proc.Result{Output: e.Failed.Output, Code: 1}
		w.failures, r.failures = append(w.failures, f), append(r.failures, f)
		r.failedAnew, r.needsMessages = true, r.needsMessages || e.Failed.NeedsMessages
		w.shared.Stop.Store(true)
	case e.Suspected != nil:
		s := e.Suspected
		sighting := finding.Sighting{Input: decode(w.hello.Signature, s.Input), Repeat: s.Repeat, Schedule: scheduleOf(s.Schedule), Signs: s.Signs, Count: 1}
		r.suspects = append(r.suspects, Suspect{sighting, s.Path})
	case e.Paused != nil:
		r.pumped, r.crowded, r.concurrent = e.Paused.Pumped, e.Paused.Crowded, e.Paused.Concurrent
		for i, n := range e.Paused.Repeats {
			if n > 0 {
				f := w.failures[i]
				f.Count = n
				r.failures = append(r.failures, f)
			}
		}
	}
}

func scheduleOf(s *wire.Schedule) *finding.Schedule {
	if s == nil {
		return nil
	}
	return &finding.Schedule{Switches: append([][2]int{}, s.Switches...)}
}

// attempts returns a copy of what the worker has tried, which outlives its shared memory.
func (w *worker) attempts() *wire.Attempts {
	tried := w.shared.Attempts
	return &tried
}

// close ends the process, after letting the target clean up, and frees the shared memory.
func (w *worker) close(timeout time.Duration) proc.Result {
	w.orderPipe.Close()
	go func() {
		// The reader must not stay blocked on an event that nobody wants.
		for open := true; open; {
			_, open = <-w.events
		}
	}()
	result := w.process.WaitFor(timeout)
	if w.unmap != nil {
		_ = w.unmap() // It cannot fail for what was mapped.
	}
	return result
}
