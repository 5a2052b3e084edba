package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

// Go is the engine of `go test -fuzz`. Each turn starts it anew, and it then runs the whole corpus again.
var Go = Engine{Name: "go", Turn: 30 * time.Second, Refuses: []string{"timeout", "max-len", "dict", "seed", "detect", "schedules"}, Open: openGo}

// goWorkerBuffers is the memory that a worker of Go's engine reserves for its own copies of an input.
const goWorkerBuffers = 400 << 20

type goFuzzer struct {
	external
	binary string

	// Guarded by mu.
	entries map[string]corpus.Entry // by name; those that Go starts from
	seeds   map[string]bool         // those of them that came from testdata
	// Go does not say how many inputs it skipped, so these count plain runs.
	passed, skipped int
}

func openGo(ctx context.Context, job Job) (Fuzzer, error) {
	binary, err := job.Workspace.Builder.Stock(ctx, job.Target)
	if err != nil {
		return nil, err
	}
	f := &goFuzzer{external: external{Job: job}, binary: binary, entries: map[string]corpus.Entry{}, seeds: map[string]bool{}}
	for _, seed := range job.Seeds {
		f.seeds[seed.Entry.Name()] = true
	}
	f.keep(job.files())
	return f, nil
}

func (f *goFuzzer) Fuzz(ctx context.Context, turn Turn) (Report, error) {
	failures, err := f.ensureBaseline(func() ([]finding.Sighting, error) { return f.check(ctx, f.inputs(), true) })
	if err != nil || len(failures) > 0 {
		return Report{Failures: failures}, err
	}
	dir, err := os.MkdirTemp(f.Workspace.Scratch, "go-")
	if err != nil {
		return Report{}, f.Workspace.Store.Unusable(err)
	}
	defer os.RemoveAll(dir)
	// Seeds go in with the corpus: there Go passes over one of the wrong types, and saves one that fails.
	cache := filepath.Join(dir, f.Target.Name)
	for _, e := range f.inputs() {
		if _, err := corpus.Write(cache, e); err != nil {
			return Report{}, f.Workspace.Store.Unusable(err)
		}
	}

	began := time.Now()
	result, err := f.coordinate(ctx, dir, turn)
	report := Report{Time: time.Since(began)}
	found, readErr := corpus.ReadDir(cache)
	added := f.keep(found)
	if err := errors.Join(err, readErr); err != nil || ctx.Err() != nil {
		return report, err
	}

	input, err := f.failingInput(ctx, dir, result.FailingSeed)
	switch {
	case err != nil:
		return report, err
	case input != nil && result.WorkerKilled, result.FromOutside():
		return report, nil
	case input != nil:
		f.count(1 - min(result.Executions, 1))
		report.Failures = []finding.Sighting{{Input: input, Count: 1}}
		if !result.WorkerLost {
			report.Failures[0].Result = &result.Result
		}
		report.Ended = "the go engine ends a target at its first failure"
		return report, nil
	case !result.Began:
		return report, testrun.SetupError(result.Result)
	case result.Code != 0:
		return report, testrun.TeardownError(result.Result)
	}
	// Go does not look at how a worker ends once time is up, so neither a hang nor a failing cleanup has been seen.
	if slow, err := corpus.ReadFile(slowInput(dir)); err == nil {
		report.Failures = []finding.Sighting{{Input: slow, Count: 1, Doubtful: true}}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return report, err
	}
	failures, err = f.check(ctx, added, false)
	report.Failures = append(report.Failures, failures...)
	return report, err
}

// coordinate runs Go's coordinator with one worker.
func (f *goFuzzer) coordinate(ctx context.Context, dir string, turn Turn) (testrun.Fuzzed, error) {
	length := turn.Time.String()
	if turn.Inputs > 0 {
		length = fmt.Sprintf("%dx", turn.Inputs)
	}
	spec := f.Workspace.Builder.Process(f.binary, f.Target.Dir, f.Limits, slices.Concat([]string{
		"-test.run=^$", "-test.fuzz=^" + f.Target.Name + "$", "-test.fuzztime=" + length, "-test.parallel=1", "-test.fuzzcachedir=" + dir,
		// Its minimizer accepts any failure, and so turns one bug into another.
		"-test.fuzzminimizetime=0",
	}, f.Args)...)
	spec.Env = append(spec.Env, build.CorpusDirEnv+"="+seedDir(dir), build.SlowInputEnv+"="+slowInput(dir))
	spec.Memory += goWorkerBuffers
	return testrun.Fuzz(ctx, spec, f.Limits.SetupTime(), f.count)
}

func slowInput(dir string) string { return filepath.Join(dir, "slow") }

// seedDir returns what replaces the target's testdata/fuzz in a turn's directory. Go saves a failing input there.
func seedDir(dir string) string { return filepath.Join(dir, "seeds") }

// failingInput returns the input that a run failed on, or nil.
func (f *goFuzzer) failingInput(ctx context.Context, dir, seed string) (corpus.Entry, error) {
	if saved, err := corpus.ReadDir(seedDir(dir)); err != nil {
		return nil, err
	} else if len(saved) > 0 {
		return saved[0].Entry, saved[0].Err
	}
	if seed == "" {
		return nil, nil
	}
	runner, err := replay.New(ctx, f.Workspace, f.Target, f.Conditions)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	return runner.Seed(ctx, seed)
}

// check runs inputs in a plain binary, and drops those that fail from Go's corpus, since Go would stop at the first.
func (f *goFuzzer) check(ctx context.Context, inputs []corpus.Entry, added bool) ([]finding.Sighting, error) {
	failures, tally, err := f.runPlain(ctx, inputs, added)
	if tally.Unfit > 0 {
		f.Warn(fmt.Sprintf("skipping %d inputs of %s that no longer fit its arguments", tally.Unfit, f.Target.Key))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.passed, f.skipped = f.passed+tally.Passed, f.skipped+tally.Skipped
	for _, failed := range failures {
		delete(f.entries, failed.Input.Name())
	}
	return failures, err
}

func (f *goFuzzer) inputs() []corpus.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	var inputs []corpus.Entry
	for _, name := range slices.Sorted(maps.Keys(f.entries)) {
		inputs = append(inputs, f.entries[name])
	}
	return inputs
}

// keep adds the files' entries to those that Go starts from, and returns the new ones.
func (f *goFuzzer) keep(files []corpus.File) (added []corpus.Entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, file := range files {
		if name := file.Entry.Name(); file.Err == nil && f.entries[name] == nil {
			f.entries[name], added = file.Entry, append(added, file.Entry)
		}
	}
	return added
}

func (f *goFuzzer) Stats() Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	stats := f.stats
	stats.Corpus = len(f.entries)
	for name := range f.seeds {
		if f.entries[name] != nil {
			stats.Corpus--
		}
	}
	if f.skipped > 0 && f.passed == 0 {
		stats.Skips = stats.Executions
	}
	return stats
}

func (f *goFuzzer) Corpus() []corpus.Entry {
	return slices.DeleteFunc(f.inputs(), func(e corpus.Entry) bool { return f.seeds[e.Name()] })
}

func (f *goFuzzer) Close() error { return nil }
