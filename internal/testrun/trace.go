package testrun

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

// A Trace is what the last run of a process said of its schedule.
type Trace struct {
	Schedule schedule.Schedule // nil if it ran none
	Steps    []Step
	Unsteady bool
}

// A Step is a line at which a goroutine synchronizes.
type Step struct {
	Goroutine, Line int
	File            string
}

var (
	stepLine = regexp.MustCompile(`\n` + schedule.StepMark + `(\d+) (\w+) (\d+) (.*)\n`)
	// ownLine matches all that the meter prints.
	ownLine = regexp.MustCompile(`\n?(` + strings.Join([]string{schedule.StepMark, schedule.UnsteadyMark, meter.ScheduleMark, meter.CallMark, meter.Mark}, "|") + `).*\n`)
)

// LastRun returns the trace of a metered process's last run, and the process's result with only that run's own output.
func (r Result) LastRun() (t Trace, _ Result) {
	r.Output = r.Output[max(0, strings.LastIndex(r.Output, meter.ScheduleMark)):]
	if s := marked[schedule.Schedule](r.Output, meter.ScheduleMark); s != nil {
		t.Schedule = *s
	}
	for _, m := range stepLine.FindAllStringSubmatch(r.Output, -1) {
		goroutine, _ := strconv.Atoi(m[1]) // Both are digits.
		line, _ := strconv.Atoi(m[3])
		step := Step{goroutine, line, m[4]}
		// A goroutine that is switched away from, or has to wait for a lock, takes its step only later.
		for i, earlier := range slices.Backward(t.Steps) {
			if earlier.Goroutine == goroutine {
				if earlier == step && (m[2] == schedule.Resumed || strings.HasSuffix(m[2], "locked") || i == len(t.Steps)-1) {
					t.Steps = slices.Delete(t.Steps, i, i+1)
				}
				break
			}
		}
		t.Steps = append(t.Steps, step)
	}
	t.Unsteady = strings.Contains(r.Output, schedule.UnsteadyMark)
	r.Output = ownLine.ReplaceAllString(r.Output, "")
	return t, r
}

// Calls returns those that the meter printed.
func (r Result) Calls() (calls []meter.Call) {
	for line := range strings.Lines(r.Output) {
		if call := marked[meter.Call](line, meter.CallMark); call != nil {
			calls = append(calls, *call)
		}
	}
	return calls
}
