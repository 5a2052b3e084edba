// Package campaign shares time and cores between targets.
package campaign

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Options say what to fuzz, and how.
type Options struct {
	Patterns []string       // none means ./...
	Filter   *regexp.Regexp // nil keeps every target
	Auto     bool           // generate targets too
	// Listing, if not nil, has the targets, in place of those that the fields above select.
	Listing   *target.Listing
	Focus     *Focus // may be nil
	Shard     Shard
	Engine    engine.Engine
	Budget    Budget
	Workers   int // at least 1
	Seed      uint64
	Tokens    [][]byte
	FailFast  bool
	Schedules bool // search the order of goroutines too
	// Conditions leave zero the limits that the user did not set.
	Conditions target.Conditions
}

// An Observer follows a campaign. Its methods are called concurrently.
type Observer interface {
	Warn(string)
	// Found is called once a new finding is in the store, before it is minimized.
	Found(finding.Finding)
	// Progress is called a few times a second, and once at the end.
	Progress(Progress)
}

// Progress is the state of a campaign at one moment.
type Progress struct {
	Elapsed time.Duration // of fuzzing, on the clock
	Budget  Budget
	Targets []Status
}

// A Status is the state of one target.
type Status struct {
	target.Key
	Auto bool `json:"auto,omitempty"` // it was generated for this run
	// Unaffected is set if it cannot reach the change that the campaign is about.
	Unaffected bool   `json:"unaffected,omitempty"`
	Engine     string `json:"engine"`
	engine.Stats
	// Seconds is the time that it has been fuzzed, summed over the workers.
	Seconds float64 `json:"seconds"`
	// LastGrowth is what Seconds was when it last found new coverage.
	LastGrowth float64 `json:"last_growth"`
	Error      string  `json:"error"`          // why it could not run, or not go on
	Note       string  `json:"note,omitempty"` // why it ended early without an error

	Phase    Phase `json:"-"`
	Findings int   `json:"-"`
}

// A Phase is what a target is doing. Besides those below, it may be a [finding.Task].
type Phase string

// The phases.
const (
	Waiting  Phase = "waiting"
	Building Phase = "building"
	Fuzzing  Phase = "fuzzing"
	Done     Phase = "done"
	Failed   Phase = "error"
)

// A Result is what a campaign did. Its JSON form is what `gnaw run --json` prints.
type Result struct {
	Seed    uint64   `json:"seed"`
	Targets []Status `json:"targets"`
	// Findings count as found: the new ones, and the stored ones that still fail.
	Findings []finding.Finding `json:"findings"`
	Ignored  []finding.Finding `json:"ignored"`
	// Settled are the stored findings that turned out to be fixed, or no longer to apply.
	Settled     []finding.Verdict `json:"settled"`
	Interrupted bool              `json:"interrupted"`
	// LeftOut are the targets that the build or the working directory keeps out of the run.
	LeftOut []target.Hidden `json:"left_out"`
	// Skipped are the functions that got no generated target.
	Skipped []target.Skipped `json:"skipped,omitempty"`

	// Base is the commit that the working tree was compared with, if it was.
	Base string `json:"base,omitempty"`
	// Unreached are the changed lines that no input of a comparison got to.
	Unreached []Lines `json:"unreached,omitempty"`
}

// Found reports whether a finding counts: one that is not known to be older than the change.
func (r Result) Found() bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return !f.IsOlder() })
}

// Incomplete reports whether something could not run.
func (r Result) Incomplete() bool {
	return slices.ContainsFunc(r.Targets, func(s Status) bool { return s.Error != "" }) || len(r.Targets) == 0 && len(r.Skipped) > 0
}

// progressInterval is quick enough for a table to look alive.
const progressInterval = 250 * time.Millisecond

type campaign struct {
	Options
	ws       *workspace.Workspace
	observer Observer
	stored   []finding.Finding
	ignored  finding.Ignored
	orphans  []orphan
	stop     context.CancelFunc // ends the fuzzing, but not the work on what it found
	opener   engine.Opener
	claims   finding.Claims
	claiming sync.Once

	mu      sync.Mutex // guards the clock, and the Status and schedule of every run
	runs    []*run
	elapsed []time.Duration // by worker
}

// Run fuzzes until the budget is used up or ctx is done. The workspace must be open for writing.
// An error means that nothing could be fuzzed; what goes wrong with one target is in the result.
func Run(ctx context.Context, ws *workspace.Workspace, o Options, observer Observer) (Result, error) {
	listing, err := o.find(ctx, ws)
	if err != nil {
		return Result{}, err
	}
	for _, h := range listing.Hidden {
		observer.Warn(h.String())
	}
	if others := ws.Tool.OtherModules(); listing.Generates && len(others) > 0 && len(o.Patterns) == 0 {
		observer.Warn("--auto takes only this module of the go.work: run gnaw in the others too, such as " + filepath.Dir(others[0]))
	}
	c := &campaign{Options: o, ws: ws, observer: observer, opener: engine.Opener{Engine: o.Engine}, elapsed: make([]time.Duration, o.Workers)}
	if c.ignored, err = finding.LoadIgnored(ws.Tool.Root); err != nil {
		return Result{}, err
	}
	if c.stored, err = finding.Load(ws.Store, observer.Warn); err != nil {
		return Result{}, err
	}
	if err := c.findOrphans(ctx, listing); err != nil {
		return Result{}, err
	}
	for _, t := range listing.Targets {
		c.runs = append(c.runs, c.newRun(ctx, t))
	}
	c.markUnaffected(ctx, listing.Targets)

	c.fuzz(ctx)
	c.warnUntested(ctx)

	result := Result{Seed: o.Seed, Interrupted: ctx.Err() != nil, LeftOut: append([]target.Hidden{}, listing.Hidden...), Skipped: listing.Skipped}
	c.collect(ctx, &result)
	for _, b := range listing.Broken {
		result.Targets = append(result.Targets, Status{Key: target.Key{Package: b.Package}, Engine: o.Engine.Name, Error: b.Err.Error()})
	}
	slices.SortFunc(result.Targets, func(a, b Status) int { return a.Compare(b.Key) })
	if o.Filter == nil && !result.Interrupted {
		result.Settled = append(result.Settled, c.settleOrphans(ctx)...)
	}
	return result, nil
}

// fuzz runs the workers, and reports their progress until all have ended.
func (c *campaign) fuzz(ctx context.Context) {
	fuzzing, stop := context.WithCancel(ctx)
	defer stop()
	c.stop = stop
	var workers sync.WaitGroup
	for i := range c.Workers {
		workers.Go(func() { c.work(ctx, fuzzing, i) })
	}
	ended := make(chan struct{})
	go func() { workers.Wait(); close(ended) }()
	for tick := time.Tick(progressInterval); ; {
		select {
		case <-tick:
			c.observer.Progress(c.progress())
		case <-ended:
			return
		}
	}
}

func (c *campaign) progress() Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A budget of time lasts until the slowest worker has used it. Under any other, a worker may have nothing to do.
	p := Progress{Elapsed: slices.Min(c.elapsed), Budget: c.Budget, Targets: []Status{}}
	if c.Budget.Time == 0 {
		p.Elapsed = slices.Max(c.elapsed)
	}
	for _, r := range c.runs {
		p.Targets = append(p.Targets, r.snapshot())
	}
	return p
}

// collect closes every run, and gathers what it found.
func (c *campaign) collect(ctx context.Context, result *Result) {
	result.Findings, result.Ignored, result.Settled = []finding.Finding{}, []finding.Finding{}, []finding.Verdict{}
	for _, r := range c.runs {
		findings := r.close(result.Interrupted)
		r.Findings = 0 // Another target may have taken one over.
		for _, f := range findings {
			if c.ignored.Has(f) {
				result.Ignored = append(result.Ignored, f)
				continue
			}
			if r.judge(ctx, &f); f.Introduced != nil {
				r.fail(ctx, finding.Save(c.ws.Store, f))
			}
			result.Findings, r.Findings = append(result.Findings, f), r.Findings+1
		}
		result.Settled = append(result.Settled, r.settled...)
	}
	finding.Sort(result.Findings)
	final := c.progress()
	c.observer.Progress(final)
	result.Targets = final.Targets
}
