// Package cover replays the corpora, and works out what they reach and where they are stuck.
package cover

import (
	"context"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Options say what to measure.
type Options struct {
	Patterns []string       // none means ./...
	Filter   *regexp.Regexp // nil keeps every target
	Auto     bool           // measure generated targets too
	Include  []string       // patterns of packages outside the module that count too
	// Conditions leave zero the limits that the user did not set. The build options come from the workspace.
	Conditions target.Conditions
	// Findings show the branches that failing inputs took. No corpus keeps those inputs, so no profile has them.
	Findings []finding.Finding
}

// An Observer follows a measurement. Its methods are called concurrently.
type Observer interface {
	Warn(string)
	// Covering is called at the start, and after each target.
	Covering(done, total int)
}

// Measure replays each target's seeds and stored corpus. The workspace must be open for building.
// An error means that nothing could be measured; what goes wrong with one target is in the result.
func Measure(ctx context.Context, ws *workspace.Workspace, o Options, observer Observer) (Result, error) {
	listing, err := auto.Searcher(o.Auto).Find(ctx, ws.Tool, o.Patterns, o.Filter)
	if err != nil {
		return Result{}, err
	}
	s, err := newScope(ctx, ws.Tool, o, listing.Targets)
	if err != nil {
		return Result{}, err
	}
	m := &measurement{Options: o, ws: ws, observer: observer, scope: s, all: mergedProfile{}}
	result := Result{Targets: m.targets(ctx, listing.Targets)}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	for _, b := range listing.Broken {
		result.Targets = append(result.Targets, Target{Key: target.Key{Package: b.Package}, Error: b.Err.Error()})
	}
	slices.SortFunc(result.Targets, func(a, b Target) int { return a.Compare(b.Key) })
	suggested, err := auto.Suggest(ctx, ws.Tool, slices.Sorted(maps.Keys(s.packages)))
	load(ws.Tool.Root, s.packages, m.all).describe(&result, o.Findings, suggested)
	return result, err
}

type measurement struct {
	Options
	ws       *workspace.Workspace
	observer Observer
	scope    scope

	mu  sync.Mutex // for all, and for the count of targets that are done
	all mergedProfile
}

func (m *measurement) targets(ctx context.Context, targets []target.Target) []Target {
	results := make([]Target, len(targets))
	var done int
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	m.observer.Covering(0, len(targets))
	for i, t := range targets {
		workers.Go(func() error {
			results[i] = Target{Key: t.Key, Packages: []Package{}}
			if err := m.target(ctx, t, &results[i]); err != nil {
				results[i].Error = m.Conditions.Args.Redact(err.Error())
			}
			m.mu.Lock()
			defer m.mu.Unlock()
			done++
			m.observer.Covering(done, len(targets))
			return nil
		})
	}
	_ = workers.Wait() // None fails.
	return results
}

func (m *measurement) target(ctx context.Context, t target.Target, result *Target) error {
	linked := m.scope.binaries[t.Package]
	binary, err := m.ws.Builder.Build(ctx, t, build.Recipe{
		Name:  "cover",
		Flags: []string{"-coverpkg=" + strings.Join(linked.measured, ",")},
	})
	if err != nil {
		return err
	}
	runner, err := replay.NewFor(binary, m.ws, t, m.Conditions)
	if err != nil {
		return err
	}
	defer runner.Close()
	r := &replayer{measurement: m, target: t, runner: runner, result: result, reached: mergedProfile{}}
	counted, err := r.replay(ctx)
	if err != nil {
		return err
	}
	result.Tally, result.Packages = r.reached.tally()
	m.mu.Lock()
	m.all.addTarget(t.Key, r.reached)
	m.mu.Unlock()
	if linked.hasLibrary {
		if err := r.countLabels(ctx, counted); err != nil && ctx.Err() == nil {
			m.observer.Warn(t.String() + ": its labels are missing: " + err.Error())
		}
	}
	return nil
}
