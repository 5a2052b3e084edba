package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

const (
	// MaxPerTarget is how many findings that count one target can have. More are seldom more bugs.
	MaxPerTarget = 50
	// maxPerLine keeps the causes behind one line from taking all of those.
	maxPerLine = 10
	// maxTries is with how many inputs gnaw tries to confirm a failure that did not repeat.
	maxTries = 3
)

// ErrFull means that a new bug was dropped, because its target or its line has as many findings as it can.
var ErrFull = errors.New("too many findings are open to store another: fix or ignore some")

// A Sighting is an input that was seen to fail.
type Sighting struct {
	Input    corpus.Entry
	Repeat   *arg.Repeat  // if it was Input's long form
	Schedule *Schedule    // if it had one
	First    corpus.Entry // what Input was minimized from, if it was
	Count    int
	Seconds  float64 // of fuzzing until then
	// Result is how it failed, or nil if that is not known.
	Result *proc.Result
	// Signs make it a suspect, which passed, and is dropped unless measuring it shows a cost.
	Signs wire.Sign
	// Doubtful sightings are dropped unless they are confirmed.
	Doubtful bool
}

// TriageConfig says what a [Triage] works on, and whom it tells.
type TriageConfig struct {
	Workspace  *workspace.Workspace
	Target     target.Target
	Conditions target.Conditions // as the user gave them, so with limits left zero
	Ignored    Ignored
	Claims     *Claims // shared with the other targets of a campaign; may be nil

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
	warned   map[string]bool
}

// NewTriage returns a triage that knows no finding yet.
func NewTriage(c TriageConfig) *Triage {
	return &Triage{TriageConfig: c, byBug: map[string]*Finding{}, tries: map[string]int{}, warned: map[string]bool{}}
}

// A Task is something slow that a triage does.
type Task string

// The tasks.
const (
	Idle       Task = ""
	Replaying  Task = "replaying"
	Measuring  Task = "measuring"
	Confirming Task = "confirming"
	Minimizing Task = "minimizing"
)

// Resume replays the target's stored findings, and records what they do now.
// One that cannot be replayed is an error, but does not keep the others from it.
func (t *Triage) Resume(ctx context.Context, stored []Finding) (verdicts []Verdict, err error) {
	defer t.Busy(Idle)
	for _, f := range withKept(stored, t.Target, t.Warn) {
		if f.Key() != t.Target.Key || f.Mutant != "" {
			continue
		}
		if f.isSwitchedOff(t.Conditions.For(t.Target).Detect) && !f.isSwitchedOff(t.Target.Detect) {
			continue // A flag holds for one run, so the finding stays as it is.
		}
		t.Busy(Replaying)
		v := Check(ctx, t.Workspace, t.Target, f, t.Conditions)
		if v.Error != "" {
			err = cmp.Or(err, fmt.Errorf("cannot replay %s: %s", f.ID, v.Error))
			continue
		}
		if v.Finding.Introduced = nil; v.Now != nil {
			v.Finding.Status = Fixed // Another bug lay behind it, which is a finding of its own.
		}
		if v.Finding.Status == Failing {
			t.Claims.claim(&v.Finding, t.Target)
			t.finish(ctx, &v.Finding)
			t.remember(&v.Finding, v.Finding.Identity())
		}
		verdicts, err = append(verdicts, v), cmp.Or(err, Save(t.Workspace.Store, v.Finding))
	}
	for _, v := range verdicts {
		for _, input := range v.others {
			if _, addErr := t.Add(ctx, Sighting{Input: input, Repeat: v.Finding.Repeat, Schedule: v.Finding.Schedule, Count: 1, Doubtful: true}); !errors.Is(addErr, ErrFull) {
				err = cmp.Or(err, addErr)
			}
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

// Add takes in a failure, and returns the IDs of the findings that it belongs to: one for each bug that its input shows.
// When ctx is done it still stores what it has.
func (t *Triage) Add(ctx context.Context, s Sighting) (ids []string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.Busy(Idle)
	seen := []detect.Failure{detect.Undescribed()}
	if s.Signs != 0 {
		t.Busy(Measuring)
		if s, seen, err = t.examine(ctx, s); err != nil {
			return nil, fmt.Errorf("measuring an input: %w", err)
		}
	} else if s.Result != nil {
		if err := testrun.Misuse(s.Result.Output); err != nil {
			return nil, err
		}
		seen = t.Workspace.With(t.Conditions.Build).Diagnoser.Diagnose(detect.Run{Result: *s.Result, Target: t.Target, Args: t.Conditions.Args, Input: replay.Pattern{Input: s.Input, Repeat: s.Repeat}.Expand().Raw()})
	}
	// Confirming one bug can show more.
	for i := 0; i < len(seen); i++ {
		c := confirmation{Triage: t, finding: t.newFinding(seen[i], s), exact: i > 0}
		id, addErr := t.add(ctx, &c, s.Doubtful || c.exact)
		if err = cmp.Or(err, addErr); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		for _, other := range c.others {
			if findSame(seen, other) == nil {
				seen = append(seen, other)
			}
		}
	}
	return ids, err
}

// add counts or stores the one bug of a confirmation's finding, and returns its ID, or "" if it was dropped.
func (t *Triage) add(ctx context.Context, c *confirmation, doubtful bool) (id string, err error) {
	defer c.close()
	f, seen := c.finding, c.finding.Identity()
	described := seen != ""
	var known *Finding
	if described {
		if i := slices.IndexFunc(t.findings, func(other *Finding) bool { return other.Reproduces && other.Overlaps(f.Failure) }); i >= 0 && t.byBug[seen] == nil {
			return count(t.findings[i], f), nil
		}
		if known = t.byBug[seen]; known != nil && known.Reproduces || t.tries[seen] >= maxTries {
			return count(known, f), nil
		} else if known == nil && t.isFull(*f) {
			return "", ErrFull
		} else if !t.Claims.claim(f, t.Target) {
			return "", nil
		}
	}

	claimed := f.newID()
	t.Busy(Confirming)
	if err := c.confirm(ctx, described); errors.Is(err, testrun.ErrMisuse) {
		return "", err
	} else if err != nil && ctx.Err() == nil {
		t.Warn(fmt.Sprintf("cannot confirm a failure of %s: %v", t.Target.Key, err))
		t.tries[seen] = maxTries // Another input would fare no better.
	}
	if !f.Reproduces {
		t.tries[seen]++
		t.Claims.release(claimed, f.Key())
		if id, explained, err := t.explain(ctx, f); explained {
			return id, err
		}
		// A generated target may have failed only by repeating a call that is meant to be made once.
		if doubtful || f.Auto && f.Status == Unrepeated {
			return "", nil
		} else if known = t.byBug[seen]; known != nil && !known.Reproduces {
			return count(known, f), nil
		}
	} else if same := t.sameAs(f.Failure); same != nil && same.Reproduces {
		t.byBug[seen] = same
		return count(same, f), nil
	}
	if f.ID = f.newID(); known == nil && t.isFull(*f) {
		return "", ErrFull
	} else if !t.Claims.claim(f, t.Target) {
		t.tries[seen] = maxTries
		return "", nil
	}
	return f.ID, t.store(ctx, c, seen)
}

// store keeps a new finding, announces it and minimizes it.
func (t *Triage) store(ctx context.Context, c *confirmation, alias string) error {
	f := c.finding
	if err := Save(t.Workspace.Store, *f); err != nil {
		return err
	}
	if t.remember(f, alias); t.Ignored.Has(*f) {
		return nil
	}
	t.Found(*f)
	if f.Reproduces {
		t.Busy(Minimizing)
		c.minimize(ctx)
	}
	return Save(t.Workspace.Store, *f)
}

// count adds a new sighting of a bug to its finding, if it has one.
func count(known, seen *Finding) (id string) {
	if known == nil {
		return ""
	}
	known.Count += seen.Count
	return known.ID
}

func (t *Triage) newFinding(c detect.Failure, s Sighting) *Finding {
	return &Finding{
		Package: t.Target.Package, Target: t.Target.Name, Auto: t.Target.Generated, Failure: c, Input: s.Input, Repeat: s.Repeat, Schedule: s.Schedule, FirstInput: s.First, Status: Unconfirmed,
		Count: s.Count, Seconds: s.Seconds, Found: time.Now().UTC().Truncate(time.Second), Conditions: t.Conditions.For(t.Target),
	}
}

// sameAs returns the finding that a confirmed failure belongs to. One that was stored before its line was edited has
// another identity, but replaying it has brought its frames up to date.
func (t *Triage) sameAs(c detect.Failure) *Finding {
	for _, f := range t.findings {
		samePlace := len(f.Frames) > 0 && len(c.Frames) > 0 && f.Frames[0] == c.Frames[0] && f.Title == c.Title && f.Cause == c.Cause
		if f.Kind == c.Kind && samePlace || f.Same(c) || f.Overlaps(c) {
			return f
		}
	}
	return nil
}

// remember adds a finding, in place of any with its ID.
func (t *Triage) remember(f *Finding, alias string) {
	t.findings = append(slices.DeleteFunc(t.findings, func(old *Finding) bool { return old.ID == f.ID }), f)
	t.byBug[f.Identity()], t.byBug[alias] = f, f
}

// isFull reports whether there is no room for a new finding. Those that are ignored take none, so that the limit is
// reached only by a run that fails anyway. The exception is a line that is ignored with all its causes.
func (t *Triage) isFull(f Finding) bool {
	lineIgnored := t.Ignored[f.LineID()] != ""
	var inTarget, onLine int
	for _, other := range t.findings {
		counts := !t.Ignored.Has(*other)
		if counts {
			inTarget++
		}
		if other.Bug == f.Bug && (counts || lineIgnored) {
			onLine++
		}
	}
	var warning string
	switch {
	case inTarget >= MaxPerTarget:
		warning = fmt.Sprintf("%s has reached the limit of %d findings: fix some to see more", t.Target.Key, MaxPerTarget)
	case onLine < maxPerLine:
		return false
	case !lineIgnored:
		warning = fmt.Sprintf("a line in %s has reached the limit of %d causes: fix some to see more", t.Target.Key, maxPerLine)
	}
	if warning != "" && !t.warned[warning] {
		t.warned[warning] = true
		t.Warn(warning)
	}
	return true
}

// Close stores the final counts, and returns the findings that fail, ignored ones too.
func (t *Triage) Close() ([]Finding, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var findings []Finding
	var err error
	for _, f := range t.findings {
		if t.Target.Compares() && !t.Claims.claim(f, t.Target) {
			continue // A nearer function shows it, under the same ID.
		}
		if t.explanationOf(f) != nil {
			err = cmp.Or(err, Delete(t.Workspace.Store, *f)) // It came before its explanation.
			continue
		}
		findings, err = append(findings, *f), cmp.Or(err, Save(t.Workspace.Store, *f))
	}
	t.nameIgnoredLines()
	return findings, err
}

// nameIgnoredLines says where one ID ignores several causes, of which whoever wrote it may have known only one.
func (t *Triage) nameIgnoredLines() {
	causes := map[string]int{}
	for _, f := range t.findings {
		if t.Ignored[f.LineID()] != "" {
			causes[f.LineID()]++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(causes)) {
		if causes[id] > 1 {
			t.Warn(fmt.Sprintf("%s in %s ignores %d causes on one line of %s: `gnaw findings` lists them", id, IgnoreFile, causes[id], t.Target.Key))
		}
	}
}
