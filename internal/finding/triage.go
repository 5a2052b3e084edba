package finding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/crash"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

const (
	// MaxPerTarget is how many findings one target can have. More are seldom more bugs.
	MaxPerTarget = 50
	// maxTries is with how many inputs gnaw tries to confirm a failure that did not repeat.
	maxTries = 3
)

// A Sighting is an input that was seen to fail.
type Sighting struct {
	Input   corpus.Entry
	Count   int
	Seconds float64 // of fuzzing until then
	// Result is how it failed, or nil if that is not known.
	Result *proc.Result
	// Doubtful sightings are dropped unless they are confirmed.
	Doubtful bool
}

// TriageConfig says what a [Triage] works on, and whom it tells.
type TriageConfig struct {
	Workspace  *workspace.Workspace
	Target     target.Target
	Conditions Conditions // as the user gave them, so with limits left zero
	Ignored    Ignored

	// None of these may be nil.
	Warn  func(string)
	Found func(Finding) // called once a new finding is stored, before it is minimized
	Busy  func(Task)    // called with Idle when the task is over
}

// A Triage turns the failures of one target into findings. Add may be called concurrently.
type Triage struct {
	TriageConfig

	mu       sync.Mutex
	findings []*Finding          // those that fail
	byBug    map[string]*Finding // a bug that looks different in a worker has two entries
	tries    map[string]int
	full     bool
}

// NewTriage returns a triage that knows no finding yet.
func NewTriage(c TriageConfig) *Triage {
	return &Triage{TriageConfig: c, byBug: map[string]*Finding{}, tries: map[string]int{}}
}

// A Task is something slow that a triage does.
type Task string

// The tasks.
const (
	Idle       Task = ""
	Replaying  Task = "replaying"
	Confirming Task = "confirming"
	Minimizing Task = "minimizing"
)

// Resume replays the target's stored findings, and records what they do now.
// One that cannot be replayed is an error, but does not keep the others from it.
func (t *Triage) Resume(ctx context.Context, stored []Finding) (verdicts []Verdict, err error) {
	defer t.Busy(Idle)
	for _, f := range stored {
		if f.Key() != t.Target.Key || f.Mutant != "" {
			continue
		}
		t.Busy(Replaying)
		v := Check(ctx, t.Workspace, t.Target, f, t.Conditions)
		if v.Error != "" {
			err = cmp.Or(err, fmt.Errorf("cannot replay %s: %s", f.ID, v.Error))
			continue
		}
		if v.Now != nil {
			v.Finding.Status = Fixed // Another bug lay behind it, which is a finding of its own.
		}
		if v.Finding.Status == Failing {
			t.finish(ctx, &v.Finding)
			t.remember(new(v.Finding), f.Bug)
		}
		verdicts, err = append(verdicts, v), cmp.Or(err, Save(t.Workspace.Store, v.Finding))
	}
	for _, v := range verdicts {
		if v.Now != nil {
			_, addErr := t.Add(ctx, Sighting{Input: v.Finding.Input, Count: 1, Doubtful: true})
			err = cmp.Or(err, addErr)
		}
	}
	return verdicts, err
}

// finish minimizes a stored finding that an earlier run left before it could.
func (t *Triage) finish(ctx context.Context, f *Finding) {
	if f.Minimized || t.Ignored.Has(*f) {
		return
	}
	runner, err := f.runner(ctx, t.Workspace, t.Target, t.Conditions)
	if err != nil {
		return // The next run tries again.
	}
	c := confirmation{Triage: t, finding: f, runner: runner}
	defer c.close()
	t.Busy(Minimizing)
	c.minimize(ctx)
}

// Add takes in a failure, and returns the ID of the finding that it belongs to, or "" if it was dropped.
// When ctx is done it still stores what it has.
func (t *Triage) Add(ctx context.Context, s Sighting) (id string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := crash.Crash{Kind: crash.Fatal, Title: "a failure that the engine did not describe", Frames: []crash.Frame{}}
	if s.Result != nil {
		seen = t.Workspace.Namer.Name(t.Target, *s.Result)
	}
	known := t.byBug[seen.Bug]
	if s.Result != nil && (known != nil && known.Reproduces || t.tries[seen.Bug] >= maxTries) {
		return count(known, s), nil
	}
	if known == nil && t.isFull() {
		return "", nil
	}

	defer t.Busy(Idle)
	t.Busy(Confirming)
	c := confirmation{Triage: t, finding: t.newFinding(seen, s)}
	defer c.close()
	if err := c.confirm(ctx, s.Result != nil); err != nil && ctx.Err() == nil {
		t.Warn(fmt.Sprintf("cannot confirm a failure of %s: %v", t.Target.Key, err))
		t.tries[seen.Bug] = maxTries // Another input would fare no better.
	}
	f := c.finding
	if !f.Reproduces {
		t.tries[seen.Bug]++
		if s.Doubtful {
			return "", nil
		} else if known != nil && !known.Reproduces {
			return count(known, s), nil
		}
	} else if same := t.sameAs(f.Crash); same != nil && same.Reproduces {
		t.byBug[seen.Bug] = same
		return count(same, s), nil
	}

	f.ID = idOf(t.Target.Key, f.Bug)
	if err := Save(t.Workspace.Store, *f); err != nil {
		return "", err
	}
	t.remember(f, seen.Bug)
	if t.Ignored.Has(*f) {
		return f.ID, nil
	}
	t.Found(*f)
	if f.Reproduces {
		t.Busy(Minimizing)
		c.minimize(ctx)
	}
	return f.ID, Save(t.Workspace.Store, *f)
}

func count(f *Finding, s Sighting) (id string) {
	if f == nil {
		return ""
	}
	f.Count += s.Count
	return f.ID
}

func (t *Triage) newFinding(c crash.Crash, s Sighting) *Finding {
	conditions := t.Conditions
	conditions.Limits = t.Target.Limits.Or(conditions.Limits).Or(target.DefaultLimits)
	return &Finding{
		Package: t.Target.Package, Target: t.Target.Name, Crash: c, Input: s.Input, Status: Unconfirmed,
		Count: s.Count, Seconds: s.Seconds, Found: time.Now().UTC().Truncate(time.Second), Conditions: conditions,
	}
}

// sameAs returns the finding that a confirmed failure belongs to. One that was stored before its line was edited has
// another identity, but replaying it has brought its frames up to date.
func (t *Triage) sameAs(c crash.Crash) *Finding {
	for _, f := range t.findings {
		samePlace := len(f.Frames) > 0 && len(c.Frames) > 0 && f.Frames[0] == c.Frames[0] && f.Title == c.Title
		if f.Kind == c.Kind && (f.Same(c) || samePlace) {
			return f
		}
	}
	return nil
}

// remember adds a finding, in place of any with its ID.
func (t *Triage) remember(f *Finding, alias string) {
	t.findings = append(slices.DeleteFunc(t.findings, func(old *Finding) bool { return old.ID == f.ID }), f)
	t.byBug[f.Bug], t.byBug[alias] = f, f
}

func (t *Triage) isFull() bool {
	if len(t.findings) >= MaxPerTarget && !t.full {
		t.full = true
		t.Warn(fmt.Sprintf("%s has reached the limit of %d findings: fix some to see more", t.Target.Key, MaxPerTarget))
	}
	return t.full
}

// Close stores the final counts, and returns the findings that fail, ignored ones too.
func (t *Triage) Close() ([]Finding, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var findings []Finding
	var err error
	for _, f := range t.findings {
		findings, err = append(findings, *f), cmp.Or(err, Save(t.Workspace.Store, *f))
	}
	return findings, err
}
