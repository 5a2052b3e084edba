package replay

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// leastMeterTimeout leaves a run that the meter stops by its CPU time enough of the clock's, on a busy machine too.
const leastMeterTimeout = 30 * time.Second

// Measure runs one input under the meter. The reading is nil if the input fails, or the guard stops it.
func (r *Runner) Measure(ctx context.Context, input corpus.Entry, order meter.Order) (Outcome, *meter.Reading, error) {
	metered := *r
	var err error
	if metered.Binary, err = r.ws.Builder.Metered(ctx, r.target); err != nil {
		return Outcome{}, nil, err
	}
	text, _ := json.Marshal(order) // Each field has an encoding.
	metered.Env = append(slices.Clip(r.Env), meter.Env+"="+string(text))
	if order.CPU > 0 {
		metered.Limits.Timeout = max(r.Limits.Timeout, leastMeterTimeout)
	}
	result, err := metered.Process(ctx, []corpus.Entry{input}, testrun.FileName(0)+"$")
	if err != nil {
		return Outcome{}, nil, err
	}
	reading := result.Reading()
	if reading != nil && reading.Stopped {
		return Outcome{}, reading, nil
	}
	outcome, err := r.outcome(result, input)
	if len(outcome.Failures) > 0 {
		reading = nil
	}
	return outcome, reading, err
}

// RunWatched is [Runner.Run], except that an input which passes also fails by a cost with the given sign.
func (r *Runner) RunWatched(ctx context.Context, input corpus.Entry, sign wire.Sign) (Outcome, error) {
	if sign == wire.Goroutines && !r.ws.Tool.AtLeast(build.OldestForLeaks) {
		return Outcome{}, errors.New("finding a leak needs Go 1.26 or later")
	}
	outcome, reading, err := r.Measure(ctx, input, meter.Order{Sign: sign})
	if reading != nil {
		outcome.Failures = r.assess(input, detect.Measurement{Sign: sign, Cost: detect.Cost{Allocated: reading.Allocated}, Stacks: reading.Stacks})
	}
	return outcome, err
}

func (r *Runner) assess(input corpus.Entry, m detect.Measurement) []detect.Failure {
	return r.ws.Diagnoser.Assess(detect.Run{Target: r.target, Args: r.Args, Input: input.Raw()}, m)
}
