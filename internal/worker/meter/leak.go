package meter

import (
	"runtime"
	"strings"
	"time"
)

const (
	// LeakRuns is how many runs of an input follow the first, whose goroutines may be workers that start only once.
	LeakRuns = 2
	// A goroutine may work or sleep for about twice longestWait before it blocks.
	longestWait = 64 * time.Millisecond
	// maxStranded is enough to tell where most of them wait.
	maxStranded = 32
)

// stranded finds the goroutines that the later runs of an input start, and that can never run again.
func stranded(run func() bool) (r Reading, passed bool) {
	if passed = run(); !passed || FindLeaks == nil {
		return r, passed
	}
	// A worker's own workers start once it has run.
	time.Sleep(time.Millisecond)
	old := goroutines()
	for range LeakRuns {
		if !run() {
			return r, false
		}
	}
	for wait := time.Millisecond; wait <= longestWait; wait *= 2 {
		runtime.Gosched()
		FindLeaks()
		r.Stacks = nil
		unsettled := false
		for id, stack := range goroutines() {
			switch header, _, _ := strings.Cut(stack, "\n"); {
			case old[id] != "":
			case !strings.Contains(header, "(leaked)"):
				unsettled = true
			case len(r.Stacks) < maxStranded:
				r.Stacks = append(r.Stacks, stack)
			}
		}
		if !unsettled {
			break
		}
		time.Sleep(wait)
	}
	return r, true
}

// goroutines returns the traceback of each goroutine, by its number.
func goroutines() map[string]string {
	stacks := map[string]string{}
	for stack := range strings.SplitSeq(allStacks(), "\n\n") {
		id, _, _ := strings.Cut(strings.TrimPrefix(stack, "goroutine "), " ")
		stacks[id] = stack
	}
	return stacks
}
