package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// ErrGone means that a finding's target no longer exists.
var ErrGone = errors.New("the target is gone")

type draftsKey struct {
	pkg string
	toolchain.Options
}

// Locate returns a target, written or generated, looking with the workspace's build tags or else with those that it is known under.
func Locate(ctx context.Context, ws *workspace.Workspace, key target.Key, known toolchain.Options) (target.Target, error) {
	tool := *ws.Tool
	tool.Options = tool.Options.Or(known)
	if tool.Base != "" {
		return locateComparison(ctx, ws.With(tool.Options), key)
	}
	l, err := target.Search(ctx, &tool, []string{key.Package})
	if err != nil {
		return target.Target{}, err
	}
	if _, written := l.Lookup(key); !written && key.MayBeGenerated() {
		l, err = workspace.Once(ws, draftsKey{key.Package, tool.Options}, func() (target.Listing, error) {
			return auto.Search(ctx, &tool, []string{key.Package})
		})
		if err != nil {
			return target.Target{}, err
		}
	}
	if t, ok := l.Lookup(key); ok {
		return t, nil
	}
	if i := slices.IndexFunc(l.Hidden, func(h target.Hidden) bool { return h.Key == key }); i >= 0 {
		return target.Target{}, errors.New(l.Hidden[i].String())
	}
	if len(l.Broken) > 0 && !l.Broken[0].Missing {
		return target.Target{}, l.Broken[0].Err
	}
	functions, err := target.SearchGoFuzz(ctx, &tool, []string{key.Package})
	if t, ok := functions.Lookup(key); ok {
		return t, nil
	}
	return target.Target{}, cmp.Or(err, ErrGone)
}

func locateComparison(ctx context.Context, ws *workspace.Workspace, key target.Key) (target.Target, error) {
	c, err := workspace.Once(ws, draftsKey{pkg: key.Package}, func() (auto.Comparisons, error) {
		change, err := ChangeOf(ctx, ws)
		if err != nil {
			return auto.Comparisons{}, err
		}
		return change.Compare(ctx, []string{key.Package}, "")
	})
	if t, ok := c.Lookup(key); ok {
		return t, nil
	} else if len(c.Broken) > 0 {
		return t, c.Broken[0].Err
	}
	return target.Target{}, cmp.Or(err, fmt.Errorf("%w: its function no longer reaches a change", ErrGone))
}

// ChangeOf returns the change from the commit in the workspace's build options to the working tree.
func ChangeOf(ctx context.Context, ws *workspace.Workspace) (auto.Change, error) {
	old, err := ws.Base(ctx)
	if err != nil {
		return auto.Change{}, err
	}
	lines, err := git.ChangedSince(ctx, ws.Tool.Root, ws.Tool.Base)
	return auto.Change{Old: old.Tool, New: ws.Tool, Lines: lines}, err
}

// Recheck finds a stored finding's target, runs its input again, and records the new status.
func Recheck(ctx context.Context, ws *workspace.Workspace, f Finding, given target.Conditions) Verdict {
	v := Verdict{Finding: f, Before: f.Status}
	switch t, err := Locate(ctx, ws, f.Key(), f.Build); {
	case errors.Is(err, ErrGone):
		v.Finding.Status, v.Finding.Checked, v.Detail = Stale, time.Now().UTC(), err.Error()
	case err != nil:
		v.Error = err.Error()
	default:
		v = Check(ctx, ws, t, f, given)
	}
	if v.Finding.Status != f.Status || v.Finding.IsOpen() != f.IsOpen() || v.Finding.Minimized != f.Minimized {
		if err := Save(ws.Store, v.Finding); err != nil {
			v.Error = err.Error()
		}
	}
	return v
}

// CheckFile runs the corpus file at path. Its target is the one among targets whose corpus it lies in, or the only one.
// The verdict's finding has no ID, and the status Failing or Fixed.
func CheckFile(ctx context.Context, ws *workspace.Workspace, targets []target.Target, path string, given target.Conditions) (Verdict, error) {
	input, err := corpus.ReadFile(path)
	if err != nil {
		return Verdict{}, err
	}
	t, err := ownerOf(ws, targets, path)
	if err != nil {
		return Verdict{}, err
	}
	v := Check(ctx, ws, t, Finding{Package: t.Package, Target: t.Name, Input: input, Reproduces: true, Status: Fixed}, given)
	if v.Now != nil {
		v.Finding.Failure, v.Now, v.Detail = *v.Now, nil, ""
	}
	return v, nil
}

func ownerOf(ws *workspace.Workspace, targets []target.Target, path string) (target.Target, error) {
	dir, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return target.Target{}, err
	}
	for _, t := range targets {
		for _, own := range []string{t.SeedDir(), ws.Store.CorpusDir(t.Key)} {
			if info, err := os.Stat(own); err == nil && os.SameFile(dir, info) {
				return t, nil
			}
		}
	}
	if len(targets) != 1 {
		return target.Target{}, fmt.Errorf("%s lies in no target's corpus: name one target with --target", path)
	}
	return targets[0], nil
}
