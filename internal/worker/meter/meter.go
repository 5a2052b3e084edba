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

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// Env names the variable that holds an [Order], as JSON.
	Env = "GNAW_METER"
	// Mark starts the line of the output that holds the [Reading], as JSON.
	Mark = "gnaw's meter read "
)

// An Order says what to measure.
type Order struct {
	Sign wire.Sign
	// CPU is the time after which a run is stopped, for the signs of a pattern.
	CPU time.Duration
	// MaxStack takes the place of Go's limit, unless it is zero.
	MaxStack int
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
	var reading Reading
	switch order.Sign {
	case wire.Allocation:
		reading, passed = largestAllocation(run)
	case wire.Goroutines:
		reading, passed = stranded(run)
	default:
		reading, passed = timed(run, order)
	}
	if passed {
		reading.print()
	}
	return passed
}

func (r Reading) print() {
	text, _ := json.Marshal(r) // Each field has an encoding.
	fmt.Printf("\n%s%s\n", Mark, text)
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
