package worker

import (
	"math/rand/v2"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// schedules gives each input an order of its goroutines.
type schedules struct {
	controller *schedule.Controller
	explorer   *schedule.Explorer
	result     schedule.Result // of the last run
	foundEntry bool            // since it began
}

// newSchedules returns nil unless the order is to be chosen.
func newSchedules(start wire.Start) *schedules {
	if !start.Schedules {
		return nil
	}
	return &schedules{controller: schedule.NewController(), explorer: schedule.NewExplorer(rand.New(rand.NewPCG(start.Seed, 2)))}
}

// callScheduled runs the input that is loaded under the next schedule.
func (w *worker) callScheduled(t *testing.T) {
	s := w.schedules
	s.explorer.Observe(s.result, s.foundEntry)
	switches := s.explorer.Next()
	s.foundEntry = false
	w.shared.SetSchedule(switches)
	w.search.BeginRun()
	s.controller.Run(switches, func() { w.caller.call(t) }, &s.result)
}

// lastSchedule returns that of the last input, or nil if it had no order to choose.
func (w *worker) lastSchedule() *wire.Schedule {
	if w.schedules == nil || w.schedules.result.Steps == 0 {
		return nil
	}
	return w.shared.Schedule()
}
