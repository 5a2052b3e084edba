package meter

import (
	"math/rand/v2"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

// around is what [Around] does.
var around = func(call func()) { call() }

// Around is called on each input's own goroutine, with the call of the fuzz function.
func Around(call func()) { around(call) }

// scheduled returns a run that follows the order's schedule, and then searches others if the order says so.
func scheduled(run func() bool, order Order) func() bool {
	controller := schedule.NewController()
	if order.Chaos {
		around = controller.RunAtRandom
		return run
	}
	var current schedule.Schedule
	var result schedule.Result
	around = func(call func()) { controller.Run(current, call, &result) }
	follow := func(s schedule.Schedule) bool {
		current = s
		printMarked(ScheduleMark, append(schedule.Schedule{}, s...))
		return run()
	}
	if order.Sign != 0 {
		return func() bool { return follow(*order.Schedule) }
	}
	return func() bool {
		// The first run takes the steps that are taken only once, as a worker's has long before.
		if controller.Traces = order.Search == 0; !follow(nil) || !follow(*order.Schedule) {
			return false
		}
		explorer := schedule.NewExplorer(rand.New(rand.NewPCG(1, 1)))
		for began, i := time.Now(), 0; time.Since(began) < order.Search && i < maxSchedules && result.Steps > 0; i++ {
			if explorer.Observe(result, false); !follow(explorer.Next()) {
				return false
			}
		}
		return true
	}
}

// maxSchedules keeps the lines that package testing prints about each run within the output that gnaw keeps.
const maxSchedules = 3000
