package schedule

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// DeadlockMessage starts the fatal error with which a controller ends a process.
const DeadlockMessage = "deadlock"

// locks knows who holds which mutex, and who waits for one.
type locks struct {
	holders map[uintptr]step // of a read lock, the last to take it
	waiting map[int]wait
}

type wait struct {
	address uintptr
	at      *place
}

func newLocks() locks { return locks{map[uintptr]step{}, map[int]wait{}} }

func (l locks) reset() {
	clear(l.holders)
	clear(l.waiting)
}

// see notes an operation, and reports whether it is a step.
func (l locks) see(op string, address uintptr, s step) bool {
	switch op {
	case "lock", "rlock":
		l.waiting[s.goroutine] = wait{address, s.place}
	case "locked", "rlocked":
		// It is called as the function returns, at that line.
		l.holders[address] = step{s.goroutine, l.waiting[s.goroutine].at}
		delete(l.waiting, s.goroutine)
		return false
	case "unlock":
		delete(l.holders, address)
		return false
	}
	return true
}

// hasCycle reports whether two or more goroutines wait for each other's locks.
func (l locks) hasCycle() bool {
	for first := range l.waiting {
		for g, n := first, 0; n < len(l.waiting); n++ {
			if g = l.holders[l.waiting[g].address].goroutine; g == first && n > 0 && l.holders[l.waiting[g].address].goroutine != g {
				return true
			}
		}
	}
	return false
}

func (l locks) String() string {
	var lines strings.Builder
	for _, g := range slices.Sorted(maps.Keys(l.waiting)) {
		if holder, held := l.holders[l.waiting[g].address]; held && holder.place != nil {
			fmt.Fprintf(&lines, "\n\tat %v, goroutine %d waits for the lock that goroutine %d took at %v", l.waiting[g].at, g, holder.goroutine, holder.place)
		}
	}
	return lines.String()
}

// cycleTicks is for how long a cycle of locks must last that the collector cannot prove endless, since they are global.
// Any goroutine may unlock a mutex, but hardly any does after that long.
const cycleTicks = 512

// watchForDeadlocks also wakes the scheduler, which may be waiting for a goroutine in a system call.
func (c *Controller) watchForDeadlocks() {
	var last uint64
	for ticks := 0; ; time.Sleep(time.Millisecond) {
		progress, stuck := Runtime.Stuck()
		if ticks++; !stuck || progress != last {
			ticks, last = 0, progress
		}
		// Each try costs a collection, and most waits are for a timer.
		if ticks > 0 && ticks&(ticks-1) == 0 && ticks%3 == 2 && (Runtime.Deadlocked() || ticks >= cycleTicks && c.locks.hasCycle()) {
			stacks := make([]byte, 512<<10)
			fmt.Fprintf(os.Stderr, "\nfatal error: %s%v\n\n%s\n", DeadlockMessage, c.locks, stacks[:runtime.Stack(stacks, true)])
			syscall.Exit(2)
		}
	}
}
