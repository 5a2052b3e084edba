package build

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"runtime"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// ErrNoPatch means that gnaw's engine cannot be built into this toolchain's test binaries.
var ErrNoPatch = errors.New("gnaw's engine does not fit this toolchain")

//go:embed glue
var glue embed.FS

const (
	ownPrefix = "github.com/gnaw-fuzz/gnaw/"
	// workerRoot is where the worker's packages are put in the standard library.
	workerRoot = "internal/gnaw/"
	// instrument is the compiler's flag for edge counters and comparison hooks.
	instrument = "-d=libfuzzer"
	// oldestForWorker is the oldest release that the worker and its glue are written for.
	oldestForWorker = "go1.25"
)

// uninstrumented are the packages whose coverage would only be noise, cost time, or be the engine's own.
var uninstrumented = []string{
	workerRoot + "...", "internal/fuzz", "testing", "testing/internal/...",
	"runtime/...", "internal/runtime/...", "internal/abi", "internal/godebug", "internal/race", "internal/reflectlite",
	"context", "sync/...", "internal/sync", "reflect", "unique", "weak",
	"syscall", "os", "os/signal", "internal/poll", "internal/syscall/...", "math/rand/...", "fmt", "errors", "log",
	ownPrefix + "internal/property/choice", ".../" + target.ComparePackage,
}

// patchFailure matches the compiler's complaints about the packages that the overlay changes.
var patchFailure = regexp.MustCompile(`(?m)^# (?:runtime|testing|os|os/exec|database/sql|strings|bytes|fmt|(?:internal|encoding|compress|archive)/\S+)\n(.*)`)

// WorkerRecipe is the name under which [Builder.Worker] builds.
const WorkerRecipe = "worker"

// Worker returns a test binary that holds gnaw's engine, and starts it when given -test.fuzzworker.
func (b *Builder) Worker(ctx context.Context, t target.Target, x Extras) (string, error) {
	x.Sinks = true
	guided := func() (Overlay, error) {
		overlay, err := b.workerOverlay()
		if err == nil {
			b.addGuidance(overlay)
		}
		return overlay, err
	}
	binary, err := b.Build(ctx, t, b.with(ctx, t, Recipe{Name: WorkerRecipe, Flags: instrumentFlags(), Overlay: guided}, x, instrument))
	if err != nil {
		if m := patchFailure.FindStringSubmatch(err.Error()); m != nil {
			return "", fmt.Errorf("%w: on %s, %s", ErrNoPatch, b.Tool.Version, m[1])
		}
	}
	return binary, err
}

// instrumentFlags returns the flags that add edge counters and comparison hooks to all code that can matter.
// They are the same for every package, so that all share one build of the standard library.
func instrumentFlags() []string {
	flags := []string{"-gcflags=all=" + instrument}
	for _, pattern := range uninstrumented {
		flags = append(flags, "-gcflags="+pattern+"=")
	}
	return flags
}

func (b *Builder) workerOverlay() (Overlay, error) {
	switch {
	case !b.Tool.AtLeast(oldestForWorker):
		return nil, fmt.Errorf("%w: it needs Go 1.25 or later, not %s", ErrNoPatch, b.Tool.Version)
	case !wire.CanShare || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64":
		return nil, fmt.Errorf("%w: it does not run on %s/%s", ErrNoPatch, runtime.GOOS, runtime.GOARCH)
	}
	overlay, err := b.patchTesting(b.stdPath("testing"))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoPatch, err)
	}
	overlay[b.stdPath("testing/gnaw.go")] = glueFile("testing")
	overlay[b.stdPath("internal/fuzz/trace.go")] = glueFile("hooks")
	return overlay, b.addWorkerSources(overlay)
}

// addWorkerSources puts the worker's packages into the standard library.
func (b *Builder) addWorkerSources(overlay Overlay) error {
	return fs.WalkDir(internal.WorkerSources, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		code, err := internal.WorkerSources.ReadFile(path)
		overlay[b.stdPath(workerRoot+path)] = bytes.ReplaceAll(code, []byte(ownPrefix+"internal/"), []byte(workerRoot))
		return err
	})
}

// glueFile returns source that compiles only inside another package.
func glueFile(name string) []byte {
	code, err := glue.ReadFile("glue/" + name + ".go.txt")
	if err != nil {
		panic(err)
	}
	return code
}
