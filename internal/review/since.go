package review

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Since runs a campaign that gives its time to what has changed since ref, and says of each finding whether the change
// introduced it.
func Since(ctx context.Context, ws *workspace.Workspace, ref string, o campaign.Options, observer campaign.Observer) (campaign.Result, error) {
	base, err := git.Base(ctx, ws.Tool.Root, ref)
	if err != nil {
		return campaign.Result{}, err
	}
	change := auto.Change{New: ws.Tool}
	if change.Lines, err = git.ChangedSince(ctx, ws.Tool.Root, base); err != nil {
		return campaign.Result{}, err
	}
	old, err := ws.At(ctx, base, "since")
	if err != nil && !errors.Is(err, workspace.ErrNoModule) {
		return campaign.Result{}, err
	}
	o.Focus = &campaign.Focus{Lines: change.Lines, IsNew: func(context.Context, target.Target, finding.Finding) bool { return true }}
	if old != nil {
		change.Old = old.Tool
		o.Focus.Reaching = change.Reaching
		o.Focus.IsNew = (&judge{ws: ws, old: old, warn: observer.Warn}).isNew
	}
	result, err := campaign.Run(ctx, ws, o, observer)
	result.Base = base
	return result, err
}

// A judge tries findings on the old revision, each once.
type judge struct {
	ws, old *workspace.Workspace
	warn    func(string)

	mu    sync.Mutex
	known map[string]bool
}

// isNew takes a finding for the change's doing unless the old revision is seen to have its bug.
func (j *judge) isNew(ctx context.Context, t target.Target, f finding.Finding) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if isNew, known := j.known[f.ID]; known && !isNew {
		return false
	}
	verdict, why := try(ctx, j.ws, j.old, t, f)
	if _, known := j.known[f.ID]; verdict == unbuilt && !known {
		j.warn(fmt.Sprintf("%s counts as new, since its target does not run on the old revision: %v", f.ID, why))
	}
	if j.known == nil {
		j.known = map[string]bool{}
	}
	j.known[f.ID] = verdict != fails
	return j.known[f.ID]
}
