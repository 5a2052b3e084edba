// Package snapshot gathers all that a store says about a module into one value, for reports to render.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Snapshot is the state of a module's fuzzing.
type Snapshot struct {
	Name     string    // of the module's directory
	LastRun  time.Time // when it started; zero if the store has no history
	Targets  []Target  // ordered by key
	Findings []Finding // the open ones first
	Coverage cover.Result
	Mutation mutation.Result
	// Sources are the measured files, and the module's other files that findings' stacks name.
	Sources []cover.File

	// Conditions are those of the last run.
	Conditions target.Conditions
	// Auto is whether generated targets are part of it, as they are if that run had any.
	Auto bool

	root, repository string
	records          []history.Record
}

// A Target is one row of the snapshot. Its name is empty if it stands for a package that cannot be read.
type Target struct {
	history.Record
	Coverage cover.Target
	Open     int    // findings
	Error    string // why its last run could not fuzz it
	LeftOut  string // why a run does not include it
}

// A Finding is a stored finding, whose frames have followed their lines to where those are now.
type Finding struct {
	finding.Finding
	Ignored string // the reason
	// Blame is the innermost of the user's lines on its stack, or else its target's declaration, or else go.mod.
	// Its file's path starts at the root of the repository.
	Blame cover.Place
}

// Open reports whether the finding is a bug that someone has yet to deal with. A difference may well be intended, and
// lasts for as long as its change does.
func (f Finding) Open() bool { return f.Ignored == "" && f.IsOpen() && f.Difference == nil }

// Open returns the findings that are open.
func (o *Snapshot) Open() []Finding {
	return slices.DeleteFunc(slices.Clone(o.Findings), func(f Finding) bool { return !f.Open() })
}

// Read reads the store. It is an error if nothing has run yet.
func Read(ws *workspace.Workspace, warn func(string)) (*Snapshot, error) {
	root := ws.Tool.Root
	o := &Snapshot{Name: filepath.Base(root), root: root, repository: git.Root(ws.Tool.Root)}
	var err error
	if o.records, err = history.Load(ws.Store, warn); err != nil {
		return nil, err
	}
	for _, r := range o.records {
		if last := r.Last(); last.Started.After(o.LastRun) {
			o.LastRun, o.Conditions = last.Started, last.Conditions
		}
	}
	o.Auto = slices.ContainsFunc(o.records, func(r history.Record) bool { return r.Last().Auto && r.Last().Started.Equal(o.LastRun) })
	if o.Mutation, err = mutation.Load(ws.Store); err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn("skipping " + err.Error())
	}
	if err := o.readFindings(ws, warn); err != nil {
		return nil, err
	}
	corpora, _ := os.ReadDir(ws.Store.CorpusDir(target.Key{})) // There may be none.
	if len(o.records)+len(o.Findings)+len(o.Mutation.Mutants)+len(corpora) == 0 {
		return nil, fmt.Errorf("no run yet in %s: start one with `gnaw run`", ws.Store.Dir)
	}
	return o, nil
}

func (o *Snapshot) readFindings(ws *workspace.Workspace, warn func(string)) error {
	stored, err := finding.Load(ws.Store, warn)
	if err != nil {
		return err
	}
	ignored, err := finding.LoadIgnored(o.root)
	if err != nil {
		return err
	}
	var closed []Finding
	for _, f := range stored {
		if f := (Finding{Finding: f, Ignored: ignored.Reason(f)}); f.Open() {
			o.Findings = append(o.Findings, f)
		} else {
			closed = append(closed, f)
		}
	}
	o.Findings = append(o.Findings, closed...)
	o.readSources()
	return nil
}

// Survey lists the module's targets, and measures their coverage unless options is nil. To measure, the workspace must
// be open for building.
func (o *Snapshot) Survey(ctx context.Context, ws *workspace.Workspace, options *cover.Options, observer cover.Observer) error {
	everything := ws.Tool.AllPackages()
	listing, err := auto.Searcher(o.Auto)(ctx, ws.Tool, everything)
	if err != nil {
		return err
	}
	if options != nil && len(listing.Targets) > 0 {
		if err := o.measure(ctx, ws, *options, everything, observer); err != nil {
			return err
		}
	}
	for i, f := range o.Findings {
		o.Findings[i].Blame = o.blame(f, listing)
	}
	o.listTargets(listing)
	return nil
}

func (o *Snapshot) measure(ctx context.Context, ws *workspace.Workspace, options cover.Options, patterns []string, observer cover.Observer) (err error) {
	options.Patterns, options.Conditions, options.Auto = patterns, o.Conditions, o.Auto
	for _, f := range o.Findings {
		options.Findings = append(options.Findings, f.Finding)
	}
	if o.Coverage, err = cover.Measure(ctx, ws, options, observer); err != nil {
		return err
	}
	o.Sources = slices.Concat(o.Coverage.Files, o.Sources)
	slices.SortStableFunc(o.Sources, func(a, b cover.File) int { return cmp.Compare(a.Path, b.Path) })
	o.Sources = slices.CompactFunc(o.Sources, func(a, b cover.File) bool { return a.Path == b.Path })
	return nil
}

// listTargets makes a row for each target of the module, and for any other that has an open finding or was in the
// last run. The history of a target that is long gone gets none.
func (o *Snapshot) listTargets(listing target.Listing) {
	rows := map[target.Key]*Target{}
	row := func(key target.Key) *Target {
		if rows[key] == nil {
			rows[key] = &Target{Record: history.Record{Key: key}}
		}
		return rows[key]
	}
	for _, t := range listing.Targets {
		row(t.Key)
	}
	for _, h := range listing.Hidden {
		row(h.Key).LeftOut = h.String()
	}
	for _, b := range listing.Broken {
		row(target.Key{Package: b.Package}).Error = b.Err.Error()
	}
	for _, f := range o.Open() {
		row(f.Key()).Open++
	}
	for _, t := range o.Coverage.Targets {
		row(t.Key).Coverage = t
	}
	for _, r := range o.records {
		if rows[r.Key] != nil || r.Last().Started.Equal(o.LastRun) {
			row(r.Key).Record, row(r.Key).Error = r, r.Last().Error
		}
	}
	for _, t := range rows {
		o.Targets = append(o.Targets, *t)
	}
	slices.SortFunc(o.Targets, func(a, b Target) int { return a.Compare(b.Key) })
}
