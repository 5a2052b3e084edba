package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/crash"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/replay"
)

// Go is the engine of `go test -fuzz`. Each turn starts it anew, and it then runs the whole corpus again.
var Go = Engine{Name: "go", Turn: 30 * time.Second, Refuses: []string{"timeout", "max-len", "dict", "seed"}, Open: openGo}

// stockBuffers is the memory that a stock worker reserves for its own copies of an input.
const stockBuffers = 400 << 20

type goFuzzer struct {
	Job
	binary string

	mu        sync.Mutex
	entries   map[string]corpus.Entry // by name
	stats     Stats
	sawPassed bool // some input is known to have passed without being skipped
}

func openGo(ctx context.Context, job Job) (Fuzzer, error) {
	binary, err := job.Workspace.Builder.Stock(ctx, job.Target)
	if err != nil {
		return nil, err
	}
	f := &goFuzzer{Job: job, binary: binary, entries: map[string]corpus.Entry{}}
	f.keep(job.Corpus)
	return f, nil
}

func (f *goFuzzer) Fuzz(ctx context.Context, turn Turn) (Report, error) {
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
	result, executions, err := f.coordinate(ctx, dir, turn)
	report := Report{Time: time.Since(began)}
	found, readErr := corpus.ReadDir(cache)
	f.keep(found)
	if err := errors.Join(err, readErr); err != nil || ctx.Err() != nil {
		return report, err
	}

	input, err := f.failingInput(ctx, dir, result.Output)
	switch {
	case err != nil:
		return report, err
	case input != nil && strings.Contains(result.Output, "unexpectedly: signal: killed"), result.FromOutside():
		return report, nil
	case input != nil:
		f.count(1 - min(executions, 1))
		report.Failures = []Failure{{Input: input, Count: 1}}
		if !strings.Contains(result.Output, "fuzzing process hung or terminated unexpectedly") {
			report.Failures[0].Result = &result
		}
		report.Ended = "the go engine ends a target at its first failure"
		return report, nil
	case !strings.Contains(result.Output, "fuzz: elapsed: "):
		return report, crash.SetupError(result)
	}
	// Go sometimes reports its own deadline as a failure, which is why the exit status is not consulted.
	return report, f.checkSkips(ctx, dir)
}

// coordinate runs Go's coordinator with one worker.
func (f *goFuzzer) coordinate(ctx context.Context, dir string, turn Turn) (proc.Result, uint64, error) {
	length := turn.Time.String()
	if turn.Inputs > 0 {
		length = fmt.Sprintf("%dx", turn.Inputs)
	}
	spec := f.process(dir, "-test.run=^$", "-test.fuzz=^"+f.Target.Name+"$", "-test.fuzztime="+length, "-test.parallel=1",
		"-test.fuzzcachedir="+dir,
		// Its minimizer accepts any failure, and so turns one bug into another.
		"-test.fuzzminimizetime=0")
	progress := &goProgress{count: f.count}
	spec.Tee = progress
	p, err := proc.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return proc.Result{}, 0, err
	}
	select {
	case <-p.Done():
	case <-ctx.Done():
		p.Interrupt()
	}
	return p.Wait(), progress.executions, nil
}

func (f *goFuzzer) process(dir string, args ...string) proc.Spec {
	spec := f.Workspace.Builder.Process(f.binary, f.Target.Dir, f.Limits, slices.Concat(args, f.Args)...)
	spec.Env = append(spec.Env, build.CorpusDirEnv+"="+seedDir(dir))
	spec.Memory += stockBuffers
	return spec
}

// seedDir returns what stands for the target's testdata/fuzz in a turn's directory. Go saves a failing input there.
func seedDir(dir string) string { return filepath.Join(dir, "seeds") }

var failingSeed = regexp.MustCompile(`failure while testing seed corpus entry: \S+/(seed#\d+)`)

// failingInput returns the input that a run failed on, or nil.
func (f *goFuzzer) failingInput(ctx context.Context, dir, output string) (corpus.Entry, error) {
	if saved, err := corpus.ReadDir(seedDir(dir)); err != nil {
		return nil, err
	} else if len(saved) > 0 {
		return saved[0].Entry, saved[0].Err
	}
	seed := failingSeed.FindStringSubmatch(output)
	if seed == nil {
		return nil, nil
	}
	runner, err := replay.New(ctx, f.Workspace, f.Target, f.Limits, f.Args)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	return runner.Seed(ctx, seed[1])
}

// checkSkips looks for an input that passes, because Go does not say how many it skipped.
func (f *goFuzzer) checkSkips(ctx context.Context, dir string) error {
	f.mu.Lock()
	known := f.sawPassed
	f.mu.Unlock()
	if known {
		return nil
	}
	for _, e := range f.inputs() {
		if _, err := corpus.Write(seedDir(dir), e); err != nil {
			return f.Workspace.Store.Unusable(err)
		}
	}
	result, err := proc.Run(ctx, f.process(dir, "-test.run=^"+f.Target.Name+"$", "-test.v"), f.Limits.SetupTime())
	skipped := strings.Count(result.Output, "--- SKIP: "+f.Target.Name+"/")
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sawPassed = skipped == 0 || strings.Contains(result.Output, "--- PASS: "+f.Target.Name+"/")
	if f.stats.Skips = 0; !f.sawPassed {
		f.stats.Skips = f.stats.Executions
	}
	return err
}

func (f *goFuzzer) inputs() []corpus.Entry {
	entries := f.Corpus()
	for _, seed := range f.Seeds {
		entries = append(entries, seed.Entry)
	}
	return entries
}

func (f *goFuzzer) keep(files []corpus.File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, file := range files {
		if file.Err == nil {
			f.entries[file.Entry.Name()] = file.Entry
		}
	}
	for _, seed := range f.Seeds {
		delete(f.entries, seed.Entry.Name())
	}
}

func (f *goFuzzer) count(executions uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stats.Executions += executions
}

func (f *goFuzzer) Stats() Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	stats := f.stats
	stats.Corpus = len(f.entries)
	return stats
}

func (f *goFuzzer) Corpus() []corpus.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.entries))
}

func (f *goFuzzer) Close() error { return nil }

// goProgress reads the count of executions from the coordinator's output. Each line comes in one write.
type goProgress struct {
	executions uint64
	count      func(more uint64)
}

var goExecutions = regexp.MustCompile(`fuzz: elapsed: \S+ (?:execs|gathering baseline coverage): (\d+)`)

func (p *goProgress) Write(text []byte) (int, error) {
	for _, m := range goExecutions.FindAllSubmatch(text, -1) {
		if n, _ := strconv.ParseUint(string(m[1]), 10, 64); n > p.executions {
			p.count(n - p.executions)
			p.executions = n
		}
	}
	return len(text), nil
}
