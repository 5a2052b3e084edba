// Package importer imports what other fuzzers and other stores have found: inputs join the corpus, and crashers become
// findings.
package importer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Options say what to import, and how.
type Options struct {
	Paths      []string
	Filter     *regexp.Regexp // nil selects every target
	Auto       bool           // files may be named after generated targets
	Layout     Layout         // "" to work it out
	Conditions target.Conditions
	Warn       func(string)
}

// A Result is what an import brought. Its JSON form is what `gnaw import --json` prints.
type Result struct {
	Targets []Imported `json:"targets"`
	// Findings are those that the crashers belong to, whether new or not.
	Findings []finding.Finding `json:"findings"`
	Ignored  []finding.Finding `json:"ignored"`
}

// Imported is what one target got.
type Imported struct {
	target.Key
	Layout   Layout   `json:"layout,omitempty"` // of its raw files
	Inputs   int      `json:"inputs"`           // for its corpus
	Added    int      `json:"added"`            // of those, the new ones
	Crashers int      `json:"crashers"`
	Passing  []string `json:"passing"` // the crashers that do not fail now
	Error    string   `json:"error"`
}

// Incomplete reports whether something could not be imported.
func (r Result) Incomplete() bool {
	return slices.ContainsFunc(r.Targets, func(i Imported) bool { return i.Error != "" })
}

type importer struct {
	claims finding.Claims
	Options
	ws       *workspace.Workspace
	targets  []target.Target // all native ones, whatever the filter
	imports  []*targetImport
	unplaced []string // the directories and stored targets that no target here answers to
	others   int      // the directories of targets that are not selected, or are another module's
	ignored  finding.Ignored
}

// Run imports into a workspace that is open for writing. An error means that nothing was imported; what goes wrong
// with one target is in the result.
func Run(ctx context.Context, ws *workspace.Workspace, o Options) (Result, error) {
	in := &importer{Options: o, ws: ws}
	g, err := gather(o.Paths, ws.Scratch)
	if err != nil {
		return Result{}, err
	}
	if err := in.divide(ctx, g); err != nil {
		return Result{}, err
	}
	for _, s := range g.stores {
		if err := history.Merge(ws.Store, s, o.Warn); err != nil {
			return Result{}, err
		}
	}
	return in.take(ctx)
}

// take imports for each target, and goes on after one that fails.
func (in *importer) take(ctx context.Context) (Result, error) {
	r := Result{Findings: []finding.Finding{}, Ignored: []finding.Finding{}}
	for _, s := range in.imports {
		findings, err := s.take(ctx)
		if ctx.Err() != nil {
			return r, context.Cause(ctx)
		} else if err != nil {
			s.Error = in.Conditions.Args.Redact(err.Error())
		}
		r.Targets = append(r.Targets, s.Imported)
		for _, f := range findings {
			if in.ignored.Has(f) {
				r.Ignored = append(r.Ignored, f)
			} else {
				r.Findings = append(r.Findings, f)
			}
		}
	}
	for _, name := range in.unplaced {
		r.Targets = append(r.Targets, Imported{Passing: []string{}, Error: name + " is named after no target here: import it by itself, with --target"})
	}
	finding.Sort(r.Findings)
	return r, nil
}

// divide divides what was gathered among the targets.
func (in *importer) divide(ctx context.Context, g *gathered) error {
	listing, err := auto.Searcher(in.Auto)(ctx, in.ws.Tool, in.ws.Tool.AllPackages())
	if err != nil {
		return err
	}
	for _, b := range listing.Broken {
		in.Warn(b.Package + ": " + b.Err.Error())
	}
	in.targets = listing.Targets
	if in.ignored, err = finding.LoadIgnored(in.ws.Tool.Root); err != nil {
		return err
	}
	if err := in.assign(ctx, g.batches); err != nil {
		return err
	}
	for _, s := range g.stores {
		if err := in.assignStore(ctx, s); err != nil {
			return err
		}
	}
	if len(in.imports) == 0 {
		return errors.New("nothing in " + strings.Join(in.Paths, ", ") + " belongs to a selected target of this module")
	}
	if in.others > 0 {
		in.Warn(fmt.Sprintf("skipping directories that are named after other targets: %d", in.others))
	}
	slices.SortFunc(in.imports, func(a, b *targetImport) int { return a.Compare(b.Key) })
	return nil
}

// importOf returns a target's import, and makes it if need be.
func (in *importer) importOf(t target.Target) *targetImport {
	i := slices.IndexFunc(in.imports, func(s *targetImport) bool { return s.Key == t.Key })
	if i < 0 {
		i, in.imports = len(in.imports), append(in.imports, &targetImport{
			Imported: Imported{Key: t.Key, Passing: []string{}}, in: in, target: t, conditions: in.Conditions,
		})
	}
	return in.imports[i]
}
