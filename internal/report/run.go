package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Run prints the result of a campaign, and what the records of its targets say about fuzzing on.
func Run(w io.Writer, r campaign.Result, records []history.Record) {
	printTargetsAndFindings(w, r, records)
	if slices.ContainsFunc(r.Targets, hasRow) {
		fmt.Fprintf(w, "\n%s\n", lastLine(r))
	}
	if i := slices.IndexFunc(r.Targets, func(t campaign.Status) bool { return t.Concurrent }); i >= 0 {
		fmt.Fprintf(w, "%s starts goroutines: `gnaw run --schedules` searches their order too.\n", Line(r.Targets[i].Name))
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(w, "`gnaw show ID` explains a finding, and `gnaw promote ID` turns it into a test.")
	}
}

func hasRow(t campaign.Status) bool { return t.Executions > 0 || t.Note != "" }

func printTargetsAndFindings(w io.Writer, r campaign.Result, records []history.Record) {
	short := shortNames(r.Targets, func(s campaign.Status) target.Key { return s.Key })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	minor := minorTargets(r.Targets)
	if slices.ContainsFunc(r.Targets, hasRow) {
		fmt.Fprintln(table, "TARGET\tINPUTS\tPER SEC\tEDGES\tCORPUS\tFINDINGS")
	}
	for _, t := range r.Targets {
		if !hasRow(t) || minor[t.Key] {
			continue
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d", short(t.Key), compact(float64(t.Executions)),
			compact(float64(t.Executions)/max(t.Seconds, 1e-3)), t.Edges, t.Corpus, t.Findings)
		if t.Note != "" {
			fmt.Fprintf(table, "\t%s", t.Note)
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	if len(minor) > 0 {
		fmt.Fprintf(w, "and %d more generated targets, which had less time and found nothing\n", len(minor))
	}
	printTrends(w, slices.DeleteFunc(slices.Clone(records), func(r history.Record) bool { return minor[r.Key] }))

	if len(r.Findings) > 0 {
		fmt.Fprintln(w)
		Findings(w, r.Findings, nil)
	}
	if len(r.Settled) > 0 {
		fmt.Fprintln(w)
	}
	for _, v := range r.Settled {
		Verdict(w, v.Finding.ID, v)
	}
}

// shownDrafts is how many generated targets with nothing to tell get a row. A module may have hundreds.
const shownDrafts = 10

// minorTargets returns the others.
func minorTargets(targets []campaign.Status) map[target.Key]bool {
	quiet := slices.DeleteFunc(slices.Clone(targets), func(t campaign.Status) bool {
		return !t.Auto || t.Executions == 0 || t.Findings > 0 || t.Note != ""
	})
	slices.SortStableFunc(quiet, func(a, b campaign.Status) int { return cmp.Compare(b.Seconds, a.Seconds) })
	minor := map[target.Key]bool{}
	for i := shownDrafts; i < len(quiet) && len(quiet) > shownDrafts+1; i++ {
		minor[quiet[i].Key] = true
	}
	return minor
}

// work returns how many targets ran, and how many inputs.
func work(r campaign.Result) (ran int, executions uint64) {
	for _, t := range r.Targets {
		if executions += t.Executions; t.Executions > 0 {
			ran++
		}
	}
	return ran, executions
}

func lastLine(r campaign.Result) string {
	ran, executions := work(r)
	text := "Nothing found"
	if len(r.Findings) > 0 {
		text = plural(len(r.Findings), "finding")
		if groups := len(finding.Groups(r.Findings)); groups < len(r.Findings) {
			text += " (" + plural(groups, "group") + ")"
		}
	}
	text += fmt.Sprintf(" in %s to %s (seed %d).", plural(executions, "input"), plural(ran, "target"), r.Seed)
	if r.Base != "" && len(r.Findings) > 0 {
		text += fmt.Sprintf(" New since %.12s: %d.", r.Base, len(introduced(r.Findings)))
	}
	if len(r.Skipped) > 0 {
		text += fmt.Sprintf(" Not fuzzed: %s, for reasons that `gnaw list --auto` gives.", plural(len(r.Skipped), "function"))
	}
	return text + remarksOn(r)
}

// remarksOn returns a sentence for each thing that a result does not count.
func remarksOn(r campaign.Result) (text string) {
	if len(r.Ignored) > 0 {
		text += fmt.Sprintf(" Not counted: %s in %s.", plural(len(r.Ignored), "finding"), finding.IgnoreFile)
	}
	if len(r.LeftOut) > 0 {
		text += fmt.Sprintf(" Left out: %s behind a build tag or in another module.", plural(len(r.LeftOut), "target"))
	}
	if r.Incomplete() {
		text += " Not all targets could run."
	}
	if r.Interrupted {
		text += " Interrupted."
	}
	return text
}

// RunErrors prints why each target could not run. Targets that share an error, as in a package that does not build,
// share one message.
func RunErrors(w io.Writer, r campaign.Result) {
	for i := 0; i < len(r.Targets); i++ {
		t := r.Targets[i]
		names := []string{t.String()}
		for ; i+1 < len(r.Targets) && r.Targets[i+1].Package == t.Package && r.Targets[i+1].Error == t.Error; i++ {
			names = append(names, r.Targets[i+1].Name)
		}
		if t.Error != "" {
			Message(w, strings.Join(names, ", ")+": "+t.Error)
		}
	}
}
