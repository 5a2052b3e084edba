// Package schedule runs a fuzz function's goroutines in a chosen order, in a binary whose runtime is patched for that.
//
// A step is a point where another goroutine could run: before the user's code locks, sends, receives, selects or
// makes an atomic operation, after it starts a goroutine, and where one blocks or ends. Usually the same goroutine goes
// on, or else the oldest that can. A schedule lists the steps where that is not so.
package schedule

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/goroot"
)

// A Schedule is the switches of a run, by step. Each is a step and a choice, which counts among the goroutines that can
// run. One that is switched away from runs again only when no other can, as in PCT. It is stored data.
type Schedule [][2]int

// MaxSwitches bounds a schedule.
const MaxSwitches = 1024

// A Scheduler is the patched runtime's side.
type Scheduler struct {
	Begin      func(switches [][2]int, chaos uint64, hook func(op string, address uintptr, goroutine int) (isStep bool))
	End        func() (steps int, unsteady bool)
	Stuck      func() (progress uint64, stuck bool)
	Deadlocked func() bool
}

// Runtime is nil in a binary that is not patched.
var Runtime *Scheduler

// A Result is what a run did.
type Result struct {
	Steps int
	// IsNew is whether one goroutine took over from another at a pair of lines where none had before.
	IsNew bool
}

// Resumed is the operation with which the runtime says that a goroutine goes on after a switch.
const Resumed = "resumed"

// These start the lines that a controller prints.
const (
	StepMark     = "gnaw's step " // then the goroutine, the operation, the line and the file
	UnsteadyMark = "gnaw's schedule depends on the clock or on the system"
)

// A Controller runs one fuzz function after another.
type Controller struct {
	Traces bool // it prints each step

	goroot    string
	places    map[callers]*place // nil for those outside the user's code
	last      step
	handovers map[[2]*place]bool
	isNew     bool
	locks     locks
}

type callers [7]uintptr

type place struct {
	file string
	line int
}

func (p *place) String() string {
	return fmt.Sprintf("%s:%d", p.file[strings.LastIndexByte(p.file, '/')+1:], p.line)
}

type step struct {
	goroutine int
	*place
}

// NewController returns a controller, which from then on ends the process at a deadlock. There must be only one.
func NewController() *Controller {
	_, file, _, _ := runtime.Caller(0)
	src, _, _ := strings.Cut(file, "internal/gnaw/")
	c := &Controller{goroot: src, places: map[callers]*place{}, handovers: map[[2]*place]bool{}, locks: newLocks()}
	runtime.GC() // The first collection starts its workers, by channels.
	go c.watchForDeadlocks()
	return c
}

// Run calls a function under a schedule, and fills in the result however that ends.
func (c *Controller) Run(s Schedule, call func(), result *Result) {
	c.begin(s, 0)
	defer func() {
		steps, unsteady := Runtime.End()
		if *result = (Result{steps, c.isNew}); unsteady && c.Traces {
			println(UnsteadyMark)
		}
	}()
	call()
}

// RunAtRandom switches at three of eight steps, for a function that repeats its own work.
func (c *Controller) RunAtRandom(call func()) {
	c.begin(nil, 1)
	defer Runtime.End()
	call()
}

func (c *Controller) begin(s Schedule, chaos uint64) {
	c.last, c.isNew = step{}, false
	c.locks.reset()
	Runtime.Begin(s, chaos, c.see)
}

// see is the runtime's hook. No other of the run's goroutines runs meanwhile.
func (c *Controller) see(op string, address uintptr, goroutine int) (isStep bool) {
	var pcs callers
	runtime.Callers(3, pcs[:])
	at, known := c.places[pcs]
	if !known {
		at = c.placeOf(pcs)
		c.places[pcs] = at
	}
	if at == nil {
		return false
	}
	now := step{goroutine, at}
	if isStep = op != Resumed && c.locks.see(op, address, now); c.Traces && op != "unlock" {
		// This makes no call that the scheduler would notice.
		print("\n", StepMark, goroutine, " ", op, " ", at.line, " ", at.file, "\n")
	}
	if pair := [2]*place{c.last.place, at}; isStep && c.last.goroutine != goroutine && !c.handovers[pair] {
		c.handovers[pair], c.isNew = true, true
	}
	if isStep {
		c.last = now
	}
	return isStep
}

// placeOf returns the line that made an operation, or nil if it is the standard library's or gnaw's. Their own steps
// come and go with their caches, and would shift all that follow.
func (c *Controller) placeOf(pcs callers) *place {
	var public int
	for frames, more := runtime.CallersFrames(append([]uintptr(nil), pcs[:]...)), true; more; {
		var f runtime.Frame
		switch f, more = frames.Next(); {
		case strings.HasPrefix(f.Function, "runtime."), strings.HasPrefix(f.Function, "sync/atomic."), f.Function == "sync.gnawPoint":
		case strings.HasPrefix(f.Function, "sync.") && public == 0:
			public++
		case f.File == "" || goroot.Holds(c.goroot, f.File) || strings.HasPrefix(f.Function, library):
			return nil
		default:
			return &place{f.File, f.Line}
		}
	}
	return nil
}

// library starts the names of the functions of gnaw's packages for properties. It is in two parts, since the build
// rewrites the import path where it is whole.
const library = "github.com/gnaw-fuzz/gnaw" + "/fuzz"
