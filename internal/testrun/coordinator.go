package testrun

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// Fuzzed is how a test binary ended that ran Go's own fuzzer, under -test.fuzz.
type Fuzzed struct {
	proc.Result        // without the lines that show progress
	Began       bool   // it got past the target's set-up
	Executions  uint64 // of inputs
	FailingSeed string // the name of a value of f.Add that failed

	WorkerLost   bool // a worker hung or died, so the output does not show how
	WorkerKilled bool // and that was from outside
}

var (
	progressLine = regexp.MustCompile(`(?m)^fuzz: elapsed: .*\n`)
	executions   = regexp.MustCompile(`fuzz: elapsed: \S+ (?:execs|gathering baseline coverage|testing seed corpus): (\d+)`)
	failingSeed  = regexp.MustCompile(`failure while testing seed corpus entry: \S+/(` + SeedPrefix + `\d+)`)
)

// Fuzz runs Go's own fuzzer until it ends or ctx is done, and calls count as more inputs run. Go bounds each input, but
// neither what comes before the first nor what comes after the last, so it is quit once none has run for idle.
func Fuzz(ctx context.Context, spec proc.Spec, idle time.Duration, count func(more uint64)) (f Fuzzed, err error) {
	counter := &executionCounter{count: count, grew: make(chan struct{}, 1)}
	spec.Tee = counter
	p, err := proc.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return f, err
	}
	timer := p.NewTimer(idle)
	defer timer.Stop()
	for running := true; running; {
		select {
		case <-counter.grew:
			timer.Reset(idle)
		case <-timer.C:
			f.Result, running = p.Quit(), false
		case <-ctx.Done():
			f.Result, running = p.Interrupt(), false
		case <-p.Done():
			f.Result, running = p.Wait(), false
		}
	}
	f.Executions = counter.total
	f.Began = f.Executions > 0 || !f.TimedOut && progressLine.MatchString(f.Output)
	f.Output = progressLine.ReplaceAllString(f.Output, "")
	f.WorkerLost = strings.Contains(f.Output, "fuzzing process hung or terminated unexpectedly")
	f.WorkerKilled = strings.Contains(f.Output, "unexpectedly: signal: killed")
	if m := failingSeed.FindStringSubmatch(f.Output); m != nil {
		f.FailingSeed = m[1]
	}
	if strings.Contains(f.Output, context.DeadlineExceeded.Error()) && f.Began {
		f.Code = 0 // Go sometimes reports its own deadline as a failure.
	}
	return f, nil
}

// An executionCounter reads the count of inputs from the fuzzer's output. Each line comes in one write.
type executionCounter struct {
	total uint64
	count func(more uint64)
	grew  chan struct{}
}

func (c *executionCounter) Write(text []byte) (int, error) {
	for _, m := range executions.FindAllSubmatch(text, -1) {
		if n, _ := strconv.ParseUint(string(m[1]), 10, 64); n > c.total {
			c.count(n - c.total)
			c.total = n
			select {
			case c.grew <- struct{}{}:
			default:
			}
		}
	}
	return len(text), nil
}
