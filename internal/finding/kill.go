package finding

import (
	"context"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A KillRecorder keeps the inputs that tell a mutant from the user's code. They are stored as findings, so that they can
// be shown and promoted, but with the status [Kills]: they are missing tests, and no bugs.
type KillRecorder struct {
	Original, Mutated *workspace.Workspace
	Target            target.Target
	Conditions        target.Conditions // with no limit left zero
	File              string            // the mutant's
	Warn              func(string)
}

// Keep minimizes and stores an input if it fails the mutant and passes the original. Otherwise it returns nil.
func (s KillRecorder) Keep(ctx context.Context, input corpus.Entry) (*Finding, error) {
	if ok, err := s.passesOriginal(ctx, input); err != nil || !ok {
		return nil, err
	}
	f := &Finding{
		Package: s.Target.Package, Target: s.Target.Name, Input: input, Mutant: s.File,
		Count: 1, Found: time.Now().UTC().Truncate(time.Second), Conditions: s.Conditions,
	}
	c := confirmation{Triage: NewTriage(TriageConfig{Workspace: s.Mutated, Target: s.Target, Warn: s.Warn}), finding: f}
	defer c.close()
	if err := c.confirm(ctx, false); err != nil || !f.Reproduces {
		return nil, err
	}
	whole := *f
	c.minimize(ctx)
	if ok, err := s.passesOriginal(ctx, f.Input); err != nil {
		return nil, err
	} else if !ok {
		*f = whole // It shrank into a bug that the original has too.
	}
	// One input often kills several mutants, and is one test.
	f.Bug = "mutant|" + f.Input.Name()
	f.ID, f.Status, f.Title = idOf(s.Target.Key, f.Bug), Kills, "only in a mutant of "+s.File
	return f, Save(s.Original.Store, *f)
}

func (s KillRecorder) passesOriginal(ctx context.Context, input corpus.Entry) (bool, error) {
	runner, err := replay.New(ctx, s.Original, s.Target, s.Conditions)
	if err != nil {
		return false, err
	}
	defer runner.Close()
	// An input that is slow on both sides of the limit tells nothing apart.
	runner.Limits.Timeout /= 2
	outcome, err := runner.Run(ctx, input)
	return err == nil && len(outcome.Failures) == 0, err
}
