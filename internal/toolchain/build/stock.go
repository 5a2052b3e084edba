package build

import (
	"context"
	"fmt"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// SlowInputEnv names a corpus file that a worker of a [Builder.Stock] binary keeps for as long as an input has been
// running for half a second. When its time is up, Go gives the worker a second or two, kills it and passes. The file
// is then all that is left of an input that hangs.
const SlowInputEnv = "GNAW_SLOW_INPUT"

// slowInputCode starts the body of fuzz.RunFuzzWorker, whose fn runs an input.
const slowInputCode = ` if path, run := os.Getenv(%q), fn; path != "" {` +
	` fn = func(e CorpusEntry) error {` +
	` written := make(chan error, 1);` +
	` timer := time.AfterFunc(time.Second/2, func() { written <- os.WriteFile(path, marshalCorpusFile(e.Values...), 0666) });` +
	` defer func() { if !timer.Stop() { <-written; os.Remove(path) } }();` +
	` return run(e) } };`

// Stock returns the test binary that `go test -fuzz` would run, with the wrapper of [Builder.Wrapped]. Without that,
// Go saves the wrong input for a target that writes to its argument.
func (b *Builder) Stock(ctx context.Context, t target.Target) (string, error) {
	if t.Generated {
		return "", unguarded("in the go engine")
	}
	overlay := func() (Overlay, error) {
		wrapped, err := b.wrapOverlay(t)
		if err != nil {
			return nil, err
		}
		slow := filePatch{prepend: map[string]string{"RunFuzzWorker": fmt.Sprintf(slowInputCode, SlowInputEnv)}}
		return wrapped, b.patch(wrapped, "internal/fuzz/worker.go", slow)
	}
	return b.Build(ctx, t, Recipe{Name: "stock", Flags: []string{"-fuzz=."}, Overlay: overlay})
}
