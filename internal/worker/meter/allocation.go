package meter

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// largestAllocation finds the most that a run allocates at once. It measures a second run, since the first also builds
// what is built only once.
func largestAllocation(run func() bool) (r Reading, passed bool) {
	// The profile then holds few allocations, and misses a large one once in e^64 times.
	runtime.MemProfileRate = wire.LargeAllocation / 64
	if !run() {
		return r, false
	}
	before := allocations()
	passed = run()
	for a, n := range allocations() {
		if n > before[a] && a.size > r.Allocated {
			r.Allocated, r.Stacks = a.size, []string{traceback(a.at.Stack())}
		}
	}
	return r, passed
}

type allocation struct {
	at   runtime.StackRecord
	size int64
}

// allocations counts the sampled allocations so far. The runtime keeps a record for each stack and size.
func allocations() map[allocation]int64 {
	runtime.GC() // The profile is as of the last collection.
	var records []runtime.MemProfileRecord
	for {
		n, complete := runtime.MemProfile(records, true)
		if complete {
			records = records[:n]
			break
		}
		records = make([]runtime.MemProfileRecord, 2*n)
	}
	counts := map[allocation]int64{}
	for _, r := range records {
		if r.AllocObjects > 0 {
			counts[allocation{runtime.StackRecord{Stack0: r.Stack0}, r.AllocBytes / r.AllocObjects}] += r.AllocObjects
		}
	}
	return counts
}

// traceback writes a stack as the runtime would.
func traceback(stack []uintptr) string {
	var text strings.Builder
	text.WriteString("goroutine 1 [running]:\n")
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		fmt.Fprintf(&text, "%s(...)\n\t%s:%d\n", f.Function, f.File, f.Line)
	}
	return text.String()
}
