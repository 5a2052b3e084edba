package replay

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
)

// Describe has a property say what an input draws, after shrinking it for the given time if that is not zero.
// For any other target it returns [property.ErrNotProperty].
func (r *Runner) Describe(ctx context.Context, input corpus.Entry, shrink time.Duration) (property.Reply, error) {
	if !slices.Equal(input.Types(), []string{"[]byte"}) {
		return property.Reply{}, property.ErrNotProperty
	}
	return r.ask(property.Request{Shrink: shrink}, shrink, func(asking *Runner) error {
		if r.schedule != nil {
			// No schedule outlasts shrinking, but a property runs a case with goroutines many times.
			_, err := asking.meter(ctx, input, meter.Order{Chaos: true})
			return err
		}
		_, err := asking.Run(ctx, input)
		return err
	})
}

// Survey has a property count the labels of inputs that are known to end in time.
// For any other target it returns [property.ErrNotProperty].
func (r *Runner) Survey(ctx context.Context, inputs []corpus.Entry) (property.Reply, error) {
	var request property.Request
	for _, input := range inputs {
		if data, ok := corpus.As[[]byte](input[0]); ok && len(input) == 1 {
			request.Survey = append(request.Survey, data)
		}
	}
	if len(request.Survey) == 0 {
		return property.Reply{}, property.ErrNotProperty
	}
	// Most inputs take a small part of their time.
	extra := r.Limits.SetupTime() + r.Limits.Timeout*time.Duration(len(inputs)/100)
	return r.ask(request, extra, func(asking *Runner) error {
		_, err := asking.Process(ctx, nil, testrun.FilePrefix) // A plain target runs nothing.
		return err
	})
}

// ask calls run with a runner whose binary gets the request, and extra time for it.
func (r *Runner) ask(request property.Request, extra time.Duration, run func(*Runner) error) (property.Reply, error) {
	path := r.Scratch("request.json")
	request.Reply = r.Scratch("reply.json")
	if err := errors.Join(os.RemoveAll(request.Reply), request.Save(path)); err != nil {
		return property.Reply{}, err
	}
	asking := *r
	asking.Env = append(slices.Clip(r.Env), property.Env+"="+path)
	asking.Limits.Timeout += extra
	if err := run(&asking); err != nil {
		return property.Reply{}, err
	}
	return request.ReadReply()
}
