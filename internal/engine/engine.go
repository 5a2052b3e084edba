// Package engine puts the ways to fuzz a target behind one small interface.
package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// An Engine is one way to fuzz.
type Engine struct {
	Name string
	// Turn is how long a target should run before another gets the core. It is long where restarting is costly.
	Turn time.Duration
	// Refuses lists the flags of `gnaw run` that it cannot honour.
	Refuses []string
	// Open builds what the job needs. It runs no input.
	Open func(context.Context, Job) (Fuzzer, error)
	// Find, if not nil, takes the place of [target.Find] for an engine that runs other functions than native targets.
	Find func(ctx context.Context, ws *workspace.Workspace, patterns []string, filter *regexp.Regexp) (target.Listing, error)
}

// All lists the engines, the default first.
var All = []Engine{Gnaw, Go, LibFuzzer, GoFuzz}

// Named returns the engine with the given name.
func Named(name string) (Engine, error) {
	if i := slices.IndexFunc(All, func(e Engine) bool { return e.Name == name }); i >= 0 {
		return All[i], nil
	}
	return Engine{}, fmt.Errorf("the engines are %s", strings.Join(Names(), ", "))
}

// Names returns the names of all engines.
func Names() []string {
	var names []string
	for _, e := range All {
		names = append(names, e.Name)
	}
	return names
}

// An Opener opens jobs on an engine, or on [Go] where gnaw's engine does not fit the toolchain. It warns of that once.
type Opener struct {
	Engine Engine
	warned sync.Once
}

// Open returns a fuzzer for the job, and the engine that it belongs to.
func (o *Opener) Open(ctx context.Context, job Job) (Fuzzer, Engine, error) {
	fuzzer, err := o.Engine.Open(ctx, job)
	if !errors.Is(err, build.ErrNoPatch) {
		return fuzzer, o.Engine, err
	}
	o.warned.Do(func() {
		job.Warn(fmt.Sprintf("%v; using the go engine, which ignores --%s", err, strings.Join(Go.Refuses, ", --")))
	})
	fuzzer, err = Go.Open(ctx, job)
	return fuzzer, Go, err
}

// A Job is one target to fuzz.
type Job struct {
	Workspace         *workspace.Workspace
	Target            target.Target
	target.Conditions // with every limit set
	Seed              uint64
	Signs             wire.Sign     // to look for, where the engine can
	Schedules         bool          // the order of goroutines is to be searched too
	Changed           []wire.Lines  // to give the time to, where the engine can
	Tokens            [][]byte      // from dictionary files
	Seeds             []corpus.File // from testdata/fuzz
	Corpus            []corpus.File // from the store
	KnownToHang       bool          // a hang of this target is known already
	StopBetweenTurns  bool          // end the workers after each turn, because there are too many targets to keep them all
	Warn              func(string)
}

// NewJob returns a job with the target's own dictionary, seeds and stored corpus, and its limits where it has any.
func NewJob(ws *workspace.Workspace, t target.Target, c target.Conditions, warn func(string)) (job Job, err error) {
	c.Build = ws.Tool.Options
	job = Job{Workspace: ws, Target: t, Conditions: c.For(t), Warn: warn}
	if job.Tokens, err = dict.Of(t, warn); err != nil {
		return job, err
	}
	inputs, err := ws.Store.Inputs(t, warn)
	job.Seeds, job.Corpus = inputs.Seeds, inputs.Stored
	return job, err
}

// files returns the job's seed files and stored inputs.
func (j Job) files() []corpus.File { return slices.Concat(j.Seeds, j.Corpus) }

// A Fuzzer fuzzes one target. Its methods may be called concurrently; each call of Fuzz takes one core.
type Fuzzer interface {
	// Fuzz takes one turn, which may end early when an input fails, and does when ctx is done.
	// An error means that the target cannot be fuzzed any further.
	Fuzz(context.Context, Turn) (Report, error)
	Stats() Stats
	// Corpus returns the inputs that are worth keeping so far. A smaller one may replace one later.
	Corpus() []corpus.Entry
	Close() error
}

// A Turn is bounded by time, and by a count of inputs unless that is zero.
type Turn struct {
	Time   time.Duration
	Inputs uint64
}

// A Report is the result of a turn.
type Report struct {
	// Time is what the turn took. It leaves out the first start of a process, slow seeds, and the wait for a first hang.
	Time time.Duration
	// Failures are Doubtful if they failed under a tighter limit than the user's. Their Seconds are left to the caller.
	Failures []finding.Sighting
	// Suspects passed, but showed one of the job's signs.
	Suspects []Suspect
	// Ended, if not empty, says why the engine prefers to stop fuzzing this target after these failures.
	// Blocked means that it cannot go on even if they are ignored.
	Ended   string
	Blocked bool
}

// A Suspect is an input that may cost too much. Its path is empty if its worker did not survive it.
type Suspect struct {
	finding.Sighting
	Path wire.Path
}

// Stats are a target's totals so far.
type Stats struct {
	Executions uint64 `json:"executions"`
	Skips      uint64 `json:"skips"`  // of those executions
	Edges      int    `json:"edges"`  // taken by some input; 0 if the engine does not tell
	Corpus     int    `json:"corpus"` // entries worth keeping
	// Failed is how many of those executions did, on an engine that runs generated targets.
	Failed uint64 `json:"-"`
	// Pending is how many seeds and stored inputs have yet to run. It is 0 for an engine that runs them all in any turn.
	Pending int `json:"-"`
	// Concurrent is whether its inputs start goroutines whose order is not searched.
	Concurrent bool `json:"concurrent,omitempty"`
	// Stopped is what the guard last kept an input from doing, such as "delete a file".
	Stopped string `json:"stopped,omitempty"`
}
