package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/review"
)

// shownLeftOut bounds the lists of what a comparison left out. JSON has all of it.
const shownLeftOut = 20

// Diff prints the result of comparing two revisions.
func Diff(w io.Writer, r campaign.Result) {
	printTargetsAndFindings(w, r, nil)
	list := func(title string, items []string) {
		section(w, title, strings.TrimSpace(strings.Join(head(items, shownLeftOut), "\n")+"\n"+beyond(items, shownLeftOut)))
	}
	list("Left out", leftOut(r))
	list("Changed lines that no input reached", unreached(r))
	fmt.Fprintf(w, "\n%s\n", diffVerdict(r))
	if len(r.Findings) > 0 {
		fmt.Fprintln(w, "`gnaw promote ID` pins the old result in a test, and `gnaw promote --new ID` the new one.")
	}
}

func diffVerdict(r campaign.Result) string {
	functions, executions := work(r)
	var text string
	switch {
	case len(r.Targets)+len(r.Skipped) == 0:
		return fmt.Sprintf("No exported function can reach code that has changed since %.12s.", r.Base)
	case functions == 0:
		return fmt.Sprintf("No function could be compared with %.12s.", r.Base)
	case len(r.Findings) > 0:
		text = plural(len(r.Findings), "difference")
	default:
		text = "No difference"
	}
	text += fmt.Sprintf(" from %.12s in %s to %s (seed %d).", r.Base, plural(executions, "input"), plural(functions, "function"), r.Seed)
	return text + remarksOn(r)
}

func leftOut(r campaign.Result) (items []string) {
	for _, s := range r.Skipped {
		items = append(items, fmt.Sprintf("%s (%s:%d): %s", s.Func, s.File, s.Line, s.Why))
	}
	return items
}

func unreached(r campaign.Result) (items []string) {
	for _, file := range r.Unreached {
		items = append(items, lineRanges(file.File, file.Lines))
	}
	return items
}

// lineRanges returns a text such as "fees.go: 3, 7-9" for sorted lines.
func lineRanges(file string, lines []int) string {
	var ranges []string
	for lines = slices.Compact(lines); len(lines) > 0; {
		n := 1
		for n < len(lines) && lines[n] == lines[0]+n {
			n++
		}
		if ranges = append(ranges, fmt.Sprint(lines[0])); n > 1 {
			ranges[len(ranges)-1] += fmt.Sprint("-", lines[n-1])
		}
		lines = lines[n:]
	}
	return file + ": " + strings.Join(ranges, ", ")
}

func introduced(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), finding.Finding.IsOlder)
}

// Origin prints where a finding's bug came from.
func Origin(w io.Writer, o review.Origin) {
	fmt.Fprintf(w, "%s  %s\n", o.Finding.ID, headline(o.Finding.Failure))
	if o.Commit == "" {
		fmt.Fprintln(w, "    comes from changes that are not committed")
	} else {
		fmt.Fprintf(w, "    first fails at %.12s of %s: %s\n", o.Commit, o.Date, Line(o.Subject))
	}
	switch {
	case o.Oldest && o.Unknown == 0:
		fmt.Fprintln(w, "    That is the first commit, so the bug is as old as the history.")
	case o.Oldest:
		fmt.Fprintf(w, "    Its target does not build at the %s before that, as far as they were tried, so the bug is as old as the code that it calls.\n", plural(o.Unknown, "commit"))
	case o.Unknown > 0:
		fmt.Fprintf(w, "    Its target does not build at the %s before that, as far as they were tried, which may have had the bug too.\n", plural(o.Unknown, "commit"))
	}
}
