package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/seeds"
)

// A run is one target's part in a campaign.
type run struct {
	c      *campaign
	target target.Target
	triage *finding.Triage
	saver  saver

	resuming   sync.Once
	hangs      bool // by a stored finding
	opening    sync.Once
	settled    []finding.Verdict
	unreplayed error // makes the run incomplete, but is no reason not to fuzz

	// Guarded by c.mu.
	Status
	engine engine.Engine
	fuzzer engine.Fuzzer // nil until it is open
	task   Phase         // what it does besides fuzzing
	turns  int           // begun
	active int           // turns going on
	booked time.Duration // the sum of their lengths
	closed bool
	// lastTurn is set if its one turn takes its whole share of the time. It gets another only from what others leave.
	lastTurn bool
	// isNew marks a draft that has no corpus yet. One that has is off probation, so failing on every input is a regression.
	isNew     bool
	probation probation
	suspects  suspects
}

func (c *campaign) newRun(ctx context.Context, t target.Target) *run {
	r := &run{c: c, target: t, engine: c.Engine, Status: Status{Key: t.Key, Auto: t.Draft != nil}, saver: saver{store: c.ws.Store, key: t.Key}}
	r.triage = finding.NewTriage(finding.TriageConfig{
		Workspace:  c.ws,
		Target:     t,
		Conditions: c.Conditions,
		Ignored:    c.ignored,
		Claims:     &c.claims,
		Warn:       c.observer.Warn,
		Busy:       func(task finding.Task) { r.update(func() { r.task = Phase(task) }) },
		Found: func(f finding.Finding) {
			r.countFinding(ctx, f)
			c.observer.Found(f)
		},
	})
	return r
}

func (r *run) update(change func()) {
	r.c.mu.Lock()
	defer r.c.mu.Unlock()
	change()
}

// countFinding notes a finding that counts as found.
func (r *run) countFinding(ctx context.Context, f finding.Finding) {
	r.update(func() { r.Findings++ })
	if !r.c.FailFast {
		return
	}
	if r.judge(ctx, &f); !f.IsOlder() {
		r.c.stop()
	}
}

// fail ends the target, unless the error only says that the campaign was stopped.
func (r *run) fail(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		r.update(func() { r.Error = cmp.Or(r.Error, r.c.Conditions.Args.Redact(err.Error())) })
	}
}

// takeTurn runs a turn that next has scheduled, and adds its time to a worker's clock.
func (r *run) takeTurn(ctx, fuzzing context.Context, turn engine.Turn, clock *time.Duration) {
	defer r.update(func() { r.active, r.booked = r.active-1, r.booked-turn.Time })
	r.opening.Do(func() { r.fail(fuzzing, r.open(ctx, fuzzing)) })
	if r.fuzzer == nil {
		return
	}
	report, err := r.fuzzer.Fuzz(fuzzing, turn)
	r.fail(fuzzing, err)

	var seconds float64
	var sound bool
	r.update(func() {
		*clock += report.Time
		r.Seconds += report.Time.Seconds()
		r.lastTurn = r.lastTurn && report.Time >= turn.Time
		stats := r.fuzzer.Stats()
		if stats.Edges > r.Edges || stats.Edges == 0 && stats.Corpus > r.Corpus {
			r.LastGrowth = r.Seconds
		}
		if r.isNew {
			stats.Pending = 0 // Nobody chose its seeds, so they get no more than its time.
		}
		r.Stats, seconds = stats, r.Seconds
		report.Failures = r.probation.release(report.Failures, stats)
		sound = r.probation.over
		r.suspects.add(report.Suspects)
	})
	for _, f := range report.Failures {
		f.Seconds = seconds
		r.fail(context.Background(), r.add(ctx, f))
	}
	r.update(func() {
		// A failure that is ignored or dropped is no reason to stop, or the run would pass after only a part of its time.
		if r.Findings > 0 || len(report.Failures) == 0 {
			r.Note = cmp.Or(r.Note, report.Ended)
		} else if report.Blocked {
			r.Error = cmp.Or(r.Error, report.Ended)
		}
	})
	if sound {
		r.fail(context.Background(), r.saver.saveIfDue(r.fuzzer))
		r.measureSuspects(ctx, fuzzing)
	}
}

// add takes in a failure. One that is dropped for lack of room is no reason to stop, and has had its warning.
func (r *run) add(ctx context.Context, s finding.Sighting) error {
	if _, err := r.triage.Add(ctx, s); !errors.Is(err, finding.ErrFull) {
		return err
	}
	return nil
}

// resume replays the target's stored findings.
func (r *run) resume(ctx context.Context) {
	verdicts, err := r.triage.Resume(ctx, r.c.stored)
	if ctx.Err() == nil {
		r.unreplayed = err
	}
	for _, v := range verdicts {
		switch f := v.Finding; {
		case f.Status == finding.Failing:
			r.hangs = r.hangs || f.Detector().Slow
			if !r.c.ignored.Has(f) {
				r.countFinding(ctx, f)
			}
		case f.Status == finding.Stale || v.Before != f.Status:
			r.settled = append(r.settled, v)
		}
	}
}

// open resumes the target, and then builds it for fuzzing.
func (r *run) open(ctx, fuzzing context.Context) error {
	r.resuming.Do(func() { r.resume(ctx) })
	if err := r.inherit(ctx); err != nil {
		return err
	}
	r.update(func() { r.task = Building })
	defer r.update(func() { r.task = "" })
	job, err := engine.NewJob(r.c.ws, r.target, r.c.Conditions, r.c.observer.Warn)
	if err != nil {
		return err
	}
	if job.Signs, err = detect.Signs(job.Detect); err != nil {
		return fmt.Errorf("its //gnaw: comment is wrong: %w", err)
	}
	if job.Changed = r.c.Focus.changedLines(); r.target.Compares() {
		job.Signs = 0 // A cost that both revisions have is no difference.
	}
	job.Seed, job.Schedules, job.Tokens = r.c.Seed, r.c.Schedules, append(job.Tokens, r.c.Tokens...)
	job.KnownToHang, job.StopBetweenTurns = r.hangs, r.c.stopsBetweenTurns()
	first := seeds.Files(fuzzing, r.c.ws, r.target, job.Corpus, r.c.observer.Warn)
	job.Corpus = append(job.Corpus, first...)

	fuzzer, e, err := r.c.opener.Open(fuzzing, job)
	// Two revisions may well differ on every input.
	r.update(func() {
		r.engine, r.fuzzer, r.isNew, r.probation.over = e, fuzzer, len(first) > 0, len(first) == 0 || r.target.Compares()
	})
	return err
}

// snapshot returns the target's status. The caller holds c.mu.
func (r *run) snapshot() Status {
	s := r.Status
	s.Engine = r.engine.Name
	if r.fuzzer != nil {
		s.Stats = r.fuzzer.Stats()
	}
	switch {
	case s.Error != "":
		s.Phase = Failed
	case r.task != "":
		s.Phase = r.task
	case r.active > 0:
		s.Phase = Fuzzing
	case r.closed || !r.wantsTurn():
		s.Phase = Done
	default:
		s.Phase = Waiting
	}
	return s
}

// close ends the target's workers, stores what is left to store, and returns its findings.
// It is called once all turns are over.
func (r *run) close(interrupted bool) []finding.Finding {
	r.closed = true
	findings, err := r.triage.Close()
	if r.fuzzer != nil && r.probation.over {
		err = cmp.Or(err, r.saver.save(r.fuzzer))
	}
	if r.fuzzer != nil {
		err = cmp.Or(err, r.fuzzer.Close())
	}
	switch err = cmp.Or(err, r.unreplayed); {
	case err != nil:
	case r.Executions == 0 && interrupted:
		err = errors.New("interrupted before its first input")
	case r.Pending > 0 && interrupted:
		err = fmt.Errorf("interrupted before %d of its seeds and stored inputs had run", r.Pending)
	case r.Executions == 0 && r.c.FailFast && r.Error == "":
		r.Note = "not fuzzed, because of --fail-fast"
	case r.Executions == 0:
		err = errors.New("no input ran: give it more --time")
	case r.Stopped != "" && r.Corpus == 0 && !r.Auto:
		err = fmt.Errorf("the guard stopped every input, which tried to %s: delete the target's %s comment to allow that", r.Stopped, target.GeneratedComment)
	case r.Stopped != "":
		r.Note = "the guard stopped inputs that tried to " + r.Stopped
	case len(r.probation.held) > 0:
		r.Note = "no input passes, so gnaw probably uses it wrongly"
	case r.Skips == r.Executions && r.Auto:
		r.Note = "no input was accepted"
	case r.Skips == r.Executions && len(findings) == 0:
		err = fmt.Errorf("it skipped all %d inputs: add a seed that it accepts with f.Add, or skip less", r.Executions)
	}
	r.fail(context.Background(), err)
	return findings
}
