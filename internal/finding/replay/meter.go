package replay

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// leastMeterTimeout leaves a run that the meter stops by its CPU time enough of the clock's, on a busy machine too.
const leastMeterTimeout = 30 * time.Second

// ExtrasFor returns what a binary needs to measure a sign, under a schedule or not.
func ExtrasFor(sign wire.Sign, scheduled bool) build.Extras {
	return build.Extras{Sinks: sign&wire.AtSinks != 0, Overflow: sign == wire.Overflow, Schedules: scheduled}
}

// Following returns a runner whose metered runs follow a schedule.
func (r *Runner) Following(s schedule.Schedule) *Runner {
	following := *r
	following.schedule = &s
	return &following
}

// meter runs one input in a process that has the meter.
func (r *Runner) meter(ctx context.Context, input corpus.Entry, order meter.Order) (result testrun.Result, err error) {
	metered := *r
	if metered.Binary, err = r.ws.Builder.Metered(ctx, r.target, ExtrasFor(order.Sign, r.schedule != nil)); err != nil {
		return result, err
	}
	if order.CPU > 0 {
		metered.Limits.Timeout = max(r.Limits.Timeout, leastMeterTimeout)
	}
	if order.Steered = order.Sign == wire.Escape; order.Steered {
		// The store's own directory may be too deep to climb out of.
		dir, err := os.MkdirTemp("", "gnaw-")
		if err != nil {
			return result, err
		}
		defer os.RemoveAll(dir)
		metered.Env = append(slices.Clip(metered.Env), "TMPDIR="+dir, "GOTMPDIR="+dir)
	}
	if r.schedule != nil {
		switches := append(schedule.Schedule{}, *r.schedule...)
		order.Schedule = &switches
		metered.Env = append(slices.Clip(metered.Env), "GOMAXPROCS=1")
	}
	text, _ := json.Marshal(order) // Each field has an encoding.
	metered.Env = append(slices.Clip(metered.Env), meter.Env+"="+string(text))
	return metered.Process(ctx, []corpus.Entry{input}, testrun.FileName(0)+"$")
}

// Measure runs one input under the meter. The reading is nil if the input fails, or the guard stops it.
func (r *Runner) Measure(ctx context.Context, input corpus.Entry, order meter.Order) (Outcome, *meter.Reading, error) {
	result, err := r.meter(ctx, input, order)
	if err != nil {
		return Outcome{}, nil, err
	}
	reading := result.Reading()
	if reading != nil && reading.Stopped {
		return Outcome{}, reading, nil
	}
	_, result = result.LastRun()
	outcome, err := r.outcome(result, input)
	if len(outcome.Failures) > 0 {
		reading = nil
	}
	return outcome, reading, err
}

// RunScheduled runs an input under the runner's schedule, and if that passes, under others for the given time.
// The trace is that of the last, and has steps only if there was no search.
func (r *Runner) RunScheduled(ctx context.Context, input corpus.Entry, search time.Duration) (Outcome, testrun.Trace, error) {
	result, err := r.meter(ctx, input, meter.Order{Search: search})
	if err != nil {
		return Outcome{}, testrun.Trace{}, err
	}
	trace, result := result.LastRun()
	outcome, err := r.outcome(result, input)
	return outcome, trace, err
}

// Calls runs an input, and returns its calls that have a sign. How it ends does not matter: a call that is stopped
// may well fail its test.
func (r *Runner) Calls(ctx context.Context, input corpus.Entry, sign wire.Sign) ([]meter.Call, error) {
	result, err := r.meter(ctx, input, meter.Order{Sign: sign})
	if err == nil {
		_, err = r.outcome(result, input)
	}
	return result.Calls(), err
}

// RunWatched is [Runner.Run], except that an input which passes also fails by what the meter sees of a sign.
// For a sign at the sinks, that is the only way to fail.
func (r *Runner) RunWatched(ctx context.Context, input corpus.Entry, sign wire.Sign) (Outcome, error) {
	if sign == wire.Goroutines && !r.ws.Tool.AtLeast(build.OldestForLeaks) {
		return Outcome{}, errors.New("finding a leak needs Go 1.26 or later")
	}
	if sign&wire.AtSinks != 0 {
		calls, err := r.Calls(ctx, input, sign)
		return Outcome{Failures: r.assess(input, detect.Measurement{Sign: sign, Calls: calls})}, err
	}
	outcome, reading, err := r.Measure(ctx, input, meter.Order{Sign: sign})
	if reading != nil {
		outcome.Failures = r.assess(input, detect.Measurement{Sign: sign, Cost: &detect.Cost{Allocated: reading.Allocated}, Stacks: reading.Stacks})
	}
	return outcome, err
}

func (r *Runner) assess(input corpus.Entry, m detect.Measurement) []detect.Failure {
	return r.ws.Diagnoser.Assess(detect.Run{Target: r.target, Args: r.Args, Input: input.Raw()}, m)
}
