// Package review looks at a change: what it makes functions do otherwise, which bugs it brings, and which commit
// brought one.
package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Diff fuzzes both revisions of each function that can reach what has changed since ref.
func Diff(ctx context.Context, ws *workspace.Workspace, ref string, o campaign.Options, observer campaign.Observer) (campaign.Result, error) {
	base, err := git.Base(ctx, ws.Tool.Root, ref)
	if err != nil {
		return campaign.Result{}, err
	}
	o.Conditions.Build.Base = base
	ws = ws.With(o.Conditions.Build)
	change, err := finding.ChangeOf(ctx, ws)
	if err != nil {
		return campaign.Result{}, err
	}
	journal := filepath.Join(ws.Scratch, "journal")
	if err := os.WriteFile(journal, nil, 0o666); err != nil {
		return campaign.Result{}, ws.Store.Unusable(err)
	}
	comparisons, err := change.Compare(ctx, ws.Tool.Patterns(o.Patterns), journal)
	if err != nil {
		return campaign.Result{}, err
	}
	if err := forgetOthers(ws, comparisons.Listing, len(o.Patterns) == 0 && ws.Tool.Dir == ws.Tool.Root, observer.Warn); err != nil {
		return campaign.Result{}, err
	}
	listing := comparisons.Matching(o.Filter)
	if len(listing.Targets) == 0 && len(comparisons.Targets) > 0 {
		return campaign.Result{}, fmt.Errorf("--target %q matches none of the %d functions that can reach a change", o.Filter, len(comparisons.Targets))
	}
	o.Listing, o.Focus = &listing, &campaign.Focus{Lines: change.Lines}
	result, err := campaign.Run(ctx, ws, o, observer)
	if err != nil {
		return result, err
	}
	result.Base = base
	if err := keepNearest(ws, &result, listing); err != nil {
		return result, err
	}
	notes, err := os.ReadFile(journal)
	readJournal(&result, string(notes), comparisons, ws)
	return result, ws.Store.Unusable(err)
}

// forgetOthers deletes the findings of other comparisons, and if the listing is whole, those of functions that have
// been changed back.
func forgetOthers(ws *workspace.Workspace, l target.Listing, isWhole bool, warn func(string)) error {
	stored, err := finding.Load(ws.Store, warn)
	for _, f := range stored {
		_, listed := l.Lookup(f.Key())
		if f.Build.Base != "" && (f.Build != ws.Tool.Options || isWhole && !listed && len(l.Broken) == 0) && err == nil {
			err = finding.Delete(ws.Store, f)
		}
	}
	return err
}

// keepNearest leaves one of the differences that run into the same changes. Their first inputs may have run into more.
func keepNearest(ws *workspace.Workspace, result *campaign.Result, l target.Listing) (err error) {
	rank := func(f finding.Finding) int {
		t, _ := l.Lookup(f.Key()) // Each is of a target that ran.
		return t.Draft.Comparison.Distance
	}
	all := slices.SortedStableFunc(slices.Values(result.Findings), func(a, b finding.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	for i, f := range all {
		if f.Difference == nil || !slices.ContainsFunc(all[:i], func(nearer finding.Finding) bool {
			return nearer.Difference != nil && slices.Equal(nearer.Difference.Causes, f.Difference.Causes)
		}) {
			continue
		}
		result.Findings = slices.DeleteFunc(result.Findings, func(other finding.Finding) bool { return other.ID == f.ID })
		result.Targets[slices.IndexFunc(result.Targets, func(t campaign.Status) bool { return t.Key == f.Key() })].Findings--
		err = cmp.Or(err, finding.Delete(ws.Store, f))
	}
	return err
}

// readJournal adds to a result the changed lines that no input reached, and the functions that differ from themselves.
func readJournal(result *campaign.Result, journal string, c auto.Comparisons, ws *workspace.Workspace) {
	noted := map[string]bool{}
	for line := range strings.SplitSeq(journal, "\n") {
		noted[line] = true
	}
	for _, t := range c.Targets {
		if noted[compare.Unstable+" "+t.Key.String()] {
			_, name, _ := strings.Cut(t.Draft.Func, ".")
			result.Skipped = append(result.Skipped, target.Skipped{
				Package: t.Package, Func: name, File: ws.Tool.Relative(t.File), Line: t.Line,
				Why: "what it gives differs from itself, as a clock or a map's order does; only the rest was compared",
			})
		}
	}
	for i, s := range c.Statements {
		if noted[compare.Statement+" "+strconv.Itoa(i)] {
			continue
		}
		file := ws.Tool.Relative(s.File)
		if n := len(result.Unreached); n == 0 || result.Unreached[n-1].File != file {
			result.Unreached = append(result.Unreached, campaign.Lines{File: file})
		}
		last := &result.Unreached[len(result.Unreached)-1]
		last.Lines = slices.Compact(slices.Sorted(slices.Values(append(last.Lines, s.Lines...))))
	}
}
