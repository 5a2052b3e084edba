package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// DiffMarkdown writes the result of a comparison for a reviewer.
func DiffMarkdown(w io.Writer, r campaign.Result) error {
	var b strings.Builder
	fmt.Fprintf(&b, "## What behaves differently\n\n%s\n", diffVerdict(r))
	markdownReviewed(&b, r.Findings)
	if len(r.Findings) > 0 {
		paragraph(&b, "A difference may well be intended. `gnaw diff` finds it again, and `gnaw promote --new ID` keeps it as a test.")
	}
	markdownList(&b, "Changed lines that no input reached", unreached(r))
	markdownList(&b, "Left out", leftOut(r))
	markdownErrors(&b, r)
	_, err := io.WriteString(w, b.String())
	return err
}

// RunMarkdown writes the result of a campaign for a reviewer. Under --since, older findings get a line each.
func RunMarkdown(w io.Writer, r campaign.Result) error {
	var b strings.Builder
	fmt.Fprintf(&b, "## What breaks\n\n%s\n", lastLine(r))
	markdownReviewed(&b, introduced(r.Findings))
	var older []string
	for _, f := range r.Findings {
		if f.IsOlder() {
			older = append(older, f.ID+"  "+headline(f.Failure))
		}
	}
	markdownList(&b, "Older than this change, and not counted", older)
	markdownErrors(&b, r)
	_, err := io.WriteString(w, b.String())
	return err
}

func markdownReviewed(b *strings.Builder, findings []finding.Finding) {
	for _, f := range head(findings, markdownFindings) {
		at := f.Key().String()
		if len(f.Frames) > 0 {
			at = position(f.Frames[0])
		}
		fmt.Fprintf(b, "\n### %s\n\n%s, at %s\n\n%s", codeSpan(headline(f.Failure)), codeSpan(f.ID), codeSpan(at), fenced(findingText(f)))
	}
	paragraph(b, beyond(findings, markdownFindings))
}

func markdownErrors(b *strings.Builder, r campaign.Result) {
	var text strings.Builder
	if RunErrors(&text, r); text.Len() > 0 {
		fmt.Fprintf(b, "\n### Could not run\n\n%s", fenced(text.String()))
	}
}

func markdownList(b *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(b, "\n### %s\n\n", title)
	}
	for _, item := range head(items, shownLeftOut) {
		fmt.Fprintf(b, "- %s\n", codeSpan(item))
	}
	paragraph(b, beyond(items, shownLeftOut))
}
