package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
)

// shownLost is how many of a target's lost entries are named. After a change of its arguments, all are lost.
const shownLost = 5

// Coverage prints what the corpora reach, with the most useful part last, where a terminal leaves it in view.
// The frontier and the unreached functions are each cut to top lines.
func Coverage(w io.Writer, r cover.Result, top int) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FUNCTION\tCOVERED\tSTATEMENTS\tAT")
	for _, p := range r.Packages {
		for _, f := range p.Functions {
			fmt.Fprintf(table, "%s\t%s\t%s\n", Line(f.Name), tallyCells(f.Tally), Line(f.Place.String()))
		}
	}
	fmt.Fprintln(table, "\nPACKAGE\tCOVERED\tSTATEMENTS")
	for _, p := range r.Packages {
		fmt.Fprintf(table, "%s\t%s\n", Line(p.Path), tallyCells(p.Tally))
	}
	fmt.Fprintf(table, "total\t%s\n\nTARGET\tCOVERED\tSTATEMENTS\tENTRIES\n", tallyCells(r.Tally))
	for _, t := range r.Targets {
		if t.Error == "" {
			fmt.Fprintf(table, "%s\t%s\t%d\n", Line(t.String()), tallyCells(t.Tally), t.Entries)
		}
	}
	table.Flush()

	if len(r.Unreached) > 0 {
		fmt.Fprintln(w, "\nExported functions that work on text or bytes, and that no target reaches")
	}
	for _, f := range head(r.Unreached, top) {
		fmt.Fprintf(table, "    %s\t%s\t%s\n", Line(f.Name), plural(f.Behind, "statement"), Line(f.Place.String()))
	}
	table.Flush()
	fmt.Fprint(w, Block("    ", beyond(r.Unreached, top)))
	if n := len(slices.DeleteFunc(slices.Clone(r.Unreached), func(f cover.Unreached) bool { return !f.Auto })); n > 0 {
		fmt.Fprintf(w, "    `gnaw run --auto` fuzzes %d of these with no target written.\n", n)
	}

	if len(r.Frontier) > 0 {
		fmt.Fprintln(w, "\nFrontier: branches that inputs reach and never take")
	}
	for _, b := range head(r.Frontier, top) {
		fmt.Fprintf(w, "    %s in %s: %s\n%s", Line(b.Place.String()), Line(b.Func), branchText(b), Block("        ", b.Source))
	}
	fmt.Fprint(w, Block("    ", beyond(r.Frontier, top)))
}

// CoverageErrors prints what a measurement had to leave out.
func CoverageErrors(w io.Writer, r cover.Result) {
	var last cover.Target
	for _, t := range r.Targets {
		for _, lost := range head(t.Lost, shownLost) {
			Message(w, fmt.Sprintf("%s: left out %s, which %s", t.Key, lost.Entry, lost.Why))
		}
		switch {
		case len(t.Lost) > shownLost:
			Message(w, fmt.Sprintf("%s: left out %d more", t.Key, len(t.Lost)-shownLost))
		case t.Error != "" && t.Package == last.Package && t.Error == last.Error:
			Message(w, t.String()+": the same error")
		case t.Error != "":
			Message(w, t.String()+": "+t.Error)
		case t.Total == 0:
			Message(w, t.String()+" links no statement of this module: --include adds a dependency's packages")
		case t.Entries == 0 && len(t.Lost) == 0:
			Message(w, t.String()+" has no seed and no corpus: `gnaw run` makes one")
		}
		last = t
	}
}

func branchText(b cover.Branch) string {
	return fmt.Sprintf("%s, with %s behind it", b.Stuck, plural(b.Behind, "statement"))
}

func tallyCells(t cover.Tally) string {
	return fmt.Sprintf("%7s\t%d/%d", percent(t.Covered, t.Total), t.Covered, t.Total)
}

// percent returns a share. It says 0% only for none, and 100% only for all.
func percent[N int | uint64](part, whole N) string {
	if whole == 0 {
		return "-"
	}
	share := 100 * float64(part) / float64(whole)
	if 0 < part && part < whole {
		share = math.Min(math.Max(share, 0.1), 99.9)
	}
	return fmt.Sprintf("%.1f%%", share)
}

// head returns the first n items.
func head[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// beyond says how many items [head] leaves out, if any.
func beyond[T any](items []T, n int) string {
	if len(items) <= n {
		return ""
	}
	return fmt.Sprintf("and %d more", len(items)-n)
}
