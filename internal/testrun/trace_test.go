package testrun

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

func TestLastRun(t *testing.T) {
	step := func(goroutine int, op string, line int) string {
		return fmt.Sprintf("\n%s%d %s %d /my dir/a.go\n", schedule.StepMark, goroutine, op, line)
	}
	output := meter.ScheduleMark + "[]\n" + step(1, "send", 9) + "first run\n" +
		meter.ScheduleMark + "[[2,1]]\n" + step(2, "send", 10) + step(2, "lock", 20) + step(3, "close", 30) + "second run\n" +
		step(2, schedule.Resumed, 20) + step(2, "locked", 20)
	var r Result
	r.Output = output
	trace, rest := r.LastRun()
	want := Trace{Schedule: schedule.Schedule{{2, 1}}, Steps: []Step{{2, 10, "/my dir/a.go"}, {3, 30, "/my dir/a.go"}, {2, 20, "/my dir/a.go"}}}
	if diff := cmp.Diff(want, trace); diff != "" {
		t.Error(diff)
	}
	if rest.Output != "second run\n" {
		t.Errorf("the output is %q", rest.Output)
	}
}
