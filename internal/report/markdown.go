package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
)

// GitHub drops a job summary of more than 1 MiB. These keep it below that even if every character takes four bytes.
const (
	markdownFindings = 30 // groups
	markdownProblems = 10
	markdownBlock    = 3000 // characters
	markdownTargets  = 250
	markdownPlaces   = 10
	markdownSpan     = 200 // characters
)

// Markdown writes a summary for a CI job's page. All of the user's text stands in code spans and fenced blocks.
func Markdown(w io.Writer, o *snapshot.Snapshot) error {
	var b strings.Builder
	d := newSummary(o)
	fmt.Fprintf(&b, "## gnaw: %s\n\n%s", d.Verdict, plural(len(o.Targets), "target"))
	if d.Trends != "" {
		fmt.Fprintf(&b, ": %s", d.Trends)
	}
	fmt.Fprintf(&b, ". %s in %s of fuzzing.", plural(d.Inputs, "input"), duration(d.Seconds))
	if c := o.Coverage; c.Total > 0 {
		fmt.Fprintf(&b, " The corpus reaches %s of %s.", percent(c.Covered, c.Total), plural(c.Total, "statement"))
	}
	b.WriteString("\n")

	markdownFindingsOf(&b, o, d)
	for _, p := range head(d.Problems, markdownProblems) {
		fmt.Fprintf(&b, "\n### Could not run: %s\n\n%s", codeSpan(p.Targets), fenced(Block("", p.Text)))
	}
	paragraph(&b, beyond(d.Problems, markdownProblems))
	markdownTargetsOf(&b, d)
	markdownCoverageOf(&b, o)
	_, err := io.WriteString(w, b.String())
	return err
}

func markdownFindingsOf(b *strings.Builder, o *snapshot.Snapshot, d summary) {
	open := o.Open()
	groups := finding.Groups(open)
	for _, group := range head(groups, markdownFindings) {
		f := group[0]
		fmt.Fprintf(b, "\n### %s\n\n%s in %s, at %s\n\n%s", codeSpan(headline(f.Failure)+remark(f.Finding, nil)),
			codeSpan(f.ID), codeSpan(d.short(f.Key())), codeSpan(f.Blame.String()), fenced(findingText(f.Finding)))
		if len(group) == 1 {
			continue
		}
		fmt.Fprintf(b, "\nProbably of the same cause, and taken too by %s:\n\n", codeSpan("gnaw promote --group "+f.ID))
		for _, other := range head(group[1:], markdownPlaces) {
			fmt.Fprintf(b, "- %s in %s, at %s\n", codeSpan(other.ID), codeSpan(d.short(other.Key())), codeSpan(other.Blame.String()))
		}
		paragraph(b, beyond(group[1:], markdownPlaces))
	}
	if more := beyond(groups, markdownFindings); more != "" {
		paragraph(b, "… "+more+", which `gnaw findings` lists.")
	}
	if closed := len(o.Findings) - len(open); closed > 0 {
		paragraph(b, "Not counted: "+plural(closed, "finding")+" ignored, fixed or otherwise closed.")
	}
}

func markdownTargetsOf(b *strings.Builder, d summary) {
	if len(d.Rows) == 0 {
		return
	}
	b.WriteString("\n### Targets\n\n| Target | State | Findings | Covered | Inputs | Skipped | Fuzzed | Since new coverage |\n")
	b.WriteString("|---|---|--:|--:|--:|--:|--:|--:|\n")
	rows := slices.SortedStableFunc(slices.Values(d.Rows), func(a, b targetRow) int { return cmp.Compare(b.Target.Open, a.Target.Open) })
	for _, r := range head(rows, markdownTargets) {
		tableRow(b, codeSpan(r.Name), r.State, fmt.Sprint(r.Target.Open), r.Covered, r.Inputs, r.Skipped, r.Fuzzed, r.LastNew)
	}
	paragraph(b, beyond(rows, markdownTargets))
}

func markdownCoverageOf(b *strings.Builder, o *snapshot.Snapshot) {
	c := o.Coverage
	if len(c.Frontier) > 0 {
		b.WriteString("\n### Frontier\n\n| Statements behind | At | Branch | Stuck |\n|--:|---|---|---|\n")
	}
	for _, branch := range head(c.Frontier, markdownPlaces) {
		tableRow(b, fmt.Sprint(branch.Behind), codeSpan(branch.Place.String()), codeSpan(branch.Source), string(branch.Stuck))
	}
	paragraph(b, beyond(c.Frontier, markdownPlaces))
	if len(c.Unreached) > 0 {
		b.WriteString("\n### Exported functions that work on text or bytes, and that no target reaches\n\n")
	}
	for _, f := range head(c.Unreached, markdownPlaces) {
		fmt.Fprintf(b, "- %s at %s, %s\n", codeSpan(f.Name), codeSpan(f.Place.String()), plural(f.Behind, "statement"))
	}
	paragraph(b, beyond(c.Unreached, markdownPlaces))
}

func paragraph(b *strings.Builder, text string) {
	if text != "" {
		fmt.Fprintf(b, "\n%s\n", text)
	}
}

// tableRow escapes pipes, which end a cell even inside a code span.
func tableRow(b *strings.Builder, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(b, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	b.WriteString("|\n")
}

func codeSpan(text string) string {
	text = clip(Line(text), markdownSpan)
	ticks := fenceFor(text, 1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " " // A reader strips these, which keep the text's own backticks from the fence.
	}
	return ticks + text + ticks
}

// fenced takes a text that [Block] has made safe.
func fenced(text string) string {
	text = clip(strings.TrimSuffix(text, "\n"), markdownBlock)
	ticks := fenceFor(text, 3)
	return ticks + "text\n" + text + "\n" + ticks + "\n"
}

// fenceFor returns a run of at least n backticks that is longer than any in text.
func fenceFor(text string, n int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		n = max(n, len(run)+1)
	}
	return strings.Repeat("`", n)
}
