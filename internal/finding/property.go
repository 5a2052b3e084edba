package finding

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/replay"
)

// Ask has a property say what an input draws, after shrinking it for the given time if that is not zero.
// For any other target it returns [property.ErrNotProperty].
func Ask(ctx context.Context, runner *replay.Runner, input corpus.Entry, shrink time.Duration) (property.Reply, error) {
	if !slices.Equal(input.Types(), []string{"[]byte"}) {
		return property.Reply{}, property.ErrNotProperty
	}
	path := filepath.Join(runner.Scratch(), "request.json")
	request := property.Request{Reply: filepath.Join(runner.Scratch(), "reply.json"), Shrink: shrink}
	if err := errors.Join(os.RemoveAll(request.Reply), request.Save(path)); err != nil {
		return property.Reply{}, err
	}
	asking := *runner
	asking.Env = append(slices.Clip(runner.Env), property.Env+"="+path)
	asking.Limits.Timeout += shrink
	if _, err := asking.Run(ctx, input); err != nil {
		return property.Reply{}, err
	}
	return request.ReadReply()
}
