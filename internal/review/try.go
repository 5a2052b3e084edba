package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A verdict is what a finding's input does in some revision.
type verdict int

const (
	untried verdict = iota
	fails           // by the finding's bug
	passes          // or fails by another
	unbuilt
)

// try runs a finding's input in an old revision, through today's target, which may be younger than the bug. If that
// does not build there, it takes the revision's own target of that name.
func try(ctx context.Context, ws, old *workspace.Workspace, t target.Target, f finding.Finding) (_ verdict, why error) {
	old = old.With(old.Tool.Options.Or(f.Build))
	for _, prepare := range []func(context.Context, *workspace.Workspace, *workspace.Workspace, target.Target) (*workspace.Workspace, target.Target, error){
		withTodaysTarget, withTodaysModules, withOwnTarget,
	} {
		view, then, err := prepare(ctx, ws, old, t)
		if err != nil {
			why = cmp.Or(why, err)
			continue
		}
		f.Status = finding.Failing // So it gets as many runs as a fix has to pass.
		switch v := finding.Check(ctx, view, then, f, target.Conditions{}); {
		case v.Error != "" || v.Finding.Status == finding.Stale:
			why = cmp.Or(why, errors.New(v.Error+v.Detail))
		case v.Finding.Status == finding.Failing && (v.Now == nil || isRenamed(*v.Now, f.Failure)):
			return fails, nil
		default:
			return passes, nil
		}
	}
	return unbuilt, why
}

// isRenamed reports whether one input's failures in two revisions are alike but for the function that has them.
func isRenamed(a, b detect.Failure) bool {
	what := func(f detect.Failure) string {
		if len(f.Frames) == 0 {
			return f.Title
		}
		return strings.TrimSuffix(f.Title, " in "+f.Frames[0].Func)
	}
	return a.Kind == b.Kind && what(a) == what(b) && a.Cause == b.Cause && (a.Message == b.Message || a.Cost != nil)
}

// withTodaysTarget returns a view of the old revision whose only tests are what today's target needs.
func withTodaysTarget(ctx context.Context, ws, old *workspace.Workspace, t target.Target) (*workspace.Workspace, target.Target, error) {
	then := moved(t, ws.Tool, old.Tool)
	if _, err := os.Stat(then.Dir); err != nil {
		return nil, then, fmt.Errorf("it has no package %s", t.Package)
	}
	// Its set-up may read files that are as young as it is. Where the revision has its own, the link fails.
	_ = os.Symlink(filepath.Join(t.Dir, "testdata"), filepath.Join(then.Dir, "testdata"))
	if t.Draft != nil || t.GoFuzz {
		return old, then, nil
	}
	tests, err := neededTests(ctx, ws.Tool, t)
	if err != nil {
		return nil, then, err
	}
	overlay := build.Overlay{}
	own, err := filepath.Glob(filepath.Join(then.Dir, "*_test.go"))
	for _, path := range own {
		overlay[path] = nil
	}
	for name, source := range tests {
		overlay[filepath.Join(then.Dir, name)] = source
	}
	if err != nil {
		return nil, then, err
	}
	view, err := old.WithOverlay(overlay)
	return view, then, err
}

// withTodaysModules also gives it today's requirements, since the target may import a module that is as young.
func withTodaysModules(ctx context.Context, ws, old *workspace.Workspace, t target.Target) (*workspace.Workspace, target.Target, error) {
	view, then, err := withTodaysTarget(ctx, ws, old, t)
	overlay := build.Overlay{}
	for _, name := range []string{"go.mod", "go.sum"} {
		if today, _ := os.ReadFile(filepath.Join(t.ModuleDir, name)); today != nil { // A module need have no go.sum.
			overlay[filepath.Join(then.ModuleDir, name)] = today
		}
	}
	path := filepath.Join(then.ModuleDir, "go.mod")
	if before, _ := os.ReadFile(path); err != nil || string(before) == string(overlay[path]) {
		return nil, then, cmp.Or(err, errors.New("its requirements are today's"))
	}
	view, err = view.WithOverlay(overlay)
	return view, then, err
}

func withOwnTarget(ctx context.Context, _, old *workspace.Workspace, t target.Target) (*workspace.Workspace, target.Target, error) {
	l, err := target.Search(ctx, old.Tool, []string{t.Package})
	then, ok := l.Lookup(t.Key)
	if !ok {
		return nil, then, cmp.Or(err, finding.ErrGone)
	}
	return old, then, nil
}

// moved returns a target as it would lie in another revision's files.
func moved(t target.Target, from, to *toolchain.Tool) target.Target {
	for _, path := range []*string{&t.Dir, &t.ModuleDir, &t.File} {
		*path = filepath.Join(to.Root, from.Relative(*path))
	}
	return t
}
