// Package meter measures what an input costs, inside a test binary that is otherwise as `go test` builds it.
// Like package worker, it is compiled into the standard library.
package meter

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// Env names the variable that holds an [Order], as JSON.
	Env = "GNAW_METER"
	// Mark starts the line of the output that holds the [Reading], as JSON.
	Mark = "gnaw's meter read "
	// CallMark starts each that holds a [Call].
	CallMark = "gnaw's meter saw "
	// ScheduleMark starts each that holds the schedule of the next run.
	ScheduleMark = "gnaw's schedule is "
)

// An Order says what to measure.
type Order struct {
	Sign wire.Sign
	// CPU is the time after which a run is stopped, for the signs of a pattern.
	CPU time.Duration
	// MaxStack takes the place of Go's limit, unless it is zero.
	MaxStack int
	// Steered keeps the input from touching anything but its test's temporary files.
	Steered bool

	// Schedule, if not nil, is the order of the goroutines. With no sign, others are then tried for Search.
	Schedule *schedule.Schedule
	Search   time.Duration
	// Chaos switches goroutines at random instead.
	Chaos bool
}

// A Reading is what an input cost.
type Reading struct {
	CPU, Elapsed time.Duration
	Stopped      bool // at the order's limit
	Allocated    int64
	// Stacks are goroutines, as a traceback shows them: each that was at work when the meter looked, the one that
	// allocated, or those that are stranded.
	Stacks []string
}

// FindLeaks has the collector mark the goroutines that wait for something which no other can reach.
// It is nil before Go 1.26.
var FindLeaks func()

// Measure runs an input as often as the order needs, and prints the reading unless the input fails.
func Measure(run func() (passed bool)) (passed bool) {
	var order Order
	if json.Unmarshal([]byte(os.Getenv(Env)), &order) != nil {
		return run()
	}
	if order.MaxStack > 0 {
		debug.SetMaxStack(order.MaxStack)
	}
	if order.Schedule != nil {
		run = scheduled(run, order)
	}
	var reading Reading
	switch order.Sign {
	case 0:
		return run()
	case wire.Escape, wire.Overflow:
		return watchSinks(run, order)
	case wire.Allocation:
		reading, passed = largestAllocation(run)
	case wire.Goroutines:
		reading, passed = stranded(run)
	default:
		reading, passed = timed(run, order)
	}
	if passed {
		printMarked(Mark, reading)
	}
	return passed
}

func printMarked[T Reading | Call | schedule.Schedule](mark string, value T) {
	text, _ := json.Marshal(value) // Each field has an encoding.
	fmt.Printf("\n%s%s\n", mark, text)
}

// allStacks returns the traceback of every goroutine.
func allStacks() string {
	for size := 64 << 10; ; size *= 4 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < size {
			return string(buffer[:n])
		}
	}
}
