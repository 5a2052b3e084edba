package meter

import (
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/usage"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// maxSamples keeps a reading within the output that gnaw keeps of a process.
const maxSamples = 32

// timed takes the CPU time of a run, and for [wire.Time] samples of where it goes.
func timed(run func() bool, order Order) (r Reading, passed bool) {
	// With more, the collector would burn idle cores, and the target would run on while it is sampled.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	began, start := time.Now(), usage.CPU()
	done := make(chan bool)
	go func() { done <- run() }()
	var stacks samples
	for {
		select {
		case passed = <-done:
		case <-time.After(time.Millisecond):
			now := usage.CPU()
			if r.Stopped = now-start-stacks.spent > order.CPU; !r.Stopped {
				if order.Sign == wire.Time {
					stacks.take(now)
				}
				continue
			}
		}
		r.CPU, r.Elapsed, r.Stacks = usage.CPU()-start-stacks.spent, time.Since(began), stacks.taken
		if r.Stopped {
			printMarked(Mark, r)
			syscall.Exit(0) // Nothing else stops a goroutine.
		}
		return r, passed
	}
}

// samples are spread evenly over a run of any length.
type samples struct {
	taken    []string
	interval time.Duration
	due      time.Duration // as CPU time
	spent    time.Duration // on taking them
}

func (s *samples) take(now time.Duration) {
	if now < s.due {
		return
	}
	for stack := range strings.SplitSeq(allStacks(), "\n\n") {
		if header, _, _ := strings.Cut(stack, "\n"); strings.Contains(header, "[runnable") || strings.Contains(header, "[GC assist") {
			s.taken = append(s.taken, stack)
		}
	}
	for len(s.taken) > maxSamples {
		i := 0
		s.taken = slices.DeleteFunc(s.taken, func(string) bool { i++; return i%2 == 0 })
		s.interval = max(2*s.interval, 30*time.Millisecond)
	}
	// The traceback of a deep recursion walks all of it.
	took := usage.CPU() - now
	s.spent, s.due = s.spent+took, now+max(s.interval, 3*took)
}
