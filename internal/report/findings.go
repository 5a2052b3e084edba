package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

const (
	// briefInput is how much of a value a list shows.
	briefInput = 100
	// shownOutput is how many lines of a target's output are shown.
	shownOutput = 60
)

// Findings prints a few lines on each finding, in the order of [finding.Sort], and fewer on the rest of its group.
func Findings(w io.Writer, findings []finding.Finding, ignored finding.Ignored) {
	for i, group := range finding.Groups(findings) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		first := group[0]
		fmt.Fprintf(w, "%s  %s%s\n", first.ID, headline(first.Failure), remark(first, ignored))
		fmt.Fprintf(w, "    target  %s\n", Line(first.Key().String()))
		if len(first.Frames) > 0 {
			fmt.Fprintf(w, "    at      %s\n", position(first.Frames[0]))
		}
		if first.Cause != "" && !strings.Contains(first.Title, first.Cause) {
			fmt.Fprintf(w, "    cause   %s\n", clip(Line(first.Cause), briefInput))
		}
		briefInputs(w, first)
		for i, side := range first.Sides() {
			fmt.Fprintf(w, "    %-7s %s\n", [...]string{"before", "after"}[i], clip(Line(side), briefInput))
		}
		if !slices.ContainsFunc(group, func(f finding.Finding) bool { return !f.SameBug(first) }) {
			for _, f := range group[1:] {
				fmt.Fprintf(w, "%s  the same bug, through %s%s\n", f.ID, Line(f.Key().String()), remark(f, ignored))
				briefInputs(w, f)
			}
			continue
		}
		fmt.Fprintf(w, "    group   %s, probably of one cause: `gnaw promote --group %s` takes them all\n", plural(len(group), "finding"), first.ID)
		for _, f := range group[1:] {
			fmt.Fprintf(w, "      %s%s\n", clip(groupMember(f), 2*briefInput), remark(f, ignored))
		}
	}
}

func briefInputs(w io.Writer, f finding.Finding) {
	for i, value := range f.Values() {
		fmt.Fprintf(w, "    %-7s %s\n", label("input", i), clip(Line(value), briefInput))
	}
}

// groupMember returns one line with what tells a finding from the others in its group.
func groupMember(f finding.Finding) string {
	return Line(fmt.Sprintf("%s  %s:%d  %s(%s)", f.ID, path.Base(f.Frames[0].File), f.Frames[0].Line, f.Target, strings.Join(f.Values(), ", ")))
}

// Finding prints all about one finding. Command is what reproduces it.
func Finding(w io.Writer, f finding.Finding, ignored finding.Ignored, command string) {
	fmt.Fprintf(w, "%s  %s\n\n", f.ID, headline(f.Failure))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "target\t%s\n", Line(f.Key().String()))
	fmt.Fprintf(table, "status\t%s\n", statusText(f.Status))
	if ignored.Has(f) {
		fmt.Fprintf(table, "ignored\t%s\n", Line(ignored.Reason(f)))
	}
	if f.Cause != "" {
		fmt.Fprintf(table, "cause\t%s\n", Line(f.Cause))
		fmt.Fprintf(table, "line ID\t%s, which in %s stands for every cause on its line\n", f.LineID(), finding.IgnoreFile)
	}
	if f.FailureRate > 0 {
		fmt.Fprintf(table, "fails\tin about %.0f%% of its runs\n", 100*f.FailureRate)
	}
	fmt.Fprintf(table, "seen\t%s, first after %.1fs of fuzzing\n", plural(f.Count, "time"), f.Seconds)
	if f.Schedule != nil && f.Schedule.Unsteady {
		fmt.Fprintf(table, "order\tmay not repeat, since a goroutine waits for the clock or the system\n")
	}
	if f.Clipped {
		fmt.Fprintf(table, "needs\ta []byte with no spare capacity, as in b[:len(b):len(b)]\n")
	}
	table.Flush()

	section(w, "Input", strings.Join(f.Values(), "\n"))
	section(w, "Message", f.Message)
	section(w, "Schedule", scheduleText(f.Schedule))
	if len(f.Frames) > 0 {
		fmt.Fprintln(w, "\nStack")
	}
	for _, frame := range f.Frames {
		fmt.Fprintf(w, "    %s  %s\n%s", Line(frame.Func), position(frame), Block("        ", frame.Source))
	}
	section(w, "Output", shownOutputOf(f.Failure))
	section(w, "Reproduce", command)
}

// shownOutputOf returns the end of what a target printed, or all of a race's report.
func shownOutputOf(c detect.Failure) string {
	lines := strings.Split(c.Output, "\n")
	if !c.Detector().WholeOutput {
		lines = lines[max(0, len(lines)-shownOutput):]
	}
	return strings.Join(lines, "\n")
}

// Verdict prints what an input does now. Name is its finding's ID, or its file.
func Verdict(w io.Writer, name string, v finding.Verdict) {
	f := v.Finding
	state := statusText(f.Status)
	switch {
	case v.Error != "":
		state = "could not run"
	case f.ID == "" && f.Status == finding.Fixed:
		state = "passes"
	case f.ID == "" && f.Status == finding.Failing:
		state = "fails"
	}
	what := Line(f.Key().String())
	if f.Title != "" {
		what = headline(f.Failure) + " (" + what + ")"
	}
	fmt.Fprintf(w, "%s  %s: %s\n%s%s", Line(name), state, what, Block("    ", v.Detail), Block("    ", v.Error))
	if f.Status == finding.Failing && v.Error == "" && v.Now == nil && len(f.Frames) > 0 {
		fmt.Fprint(w, Block("    ", position(f.Frames[0])+": "+clip(firstLine(f.Message), briefInput)))
	}
}

func statusText(s finding.Status) string {
	switch s {
	case finding.Failing:
		return "still failing"
	case finding.Stale:
		return "no longer applies"
	case finding.Unrepeated:
		return "does not reproduce"
	case finding.Kills:
		return "no bug, but a missing test"
	case finding.Unconfirmed:
		return "not confirmed yet"
	}
	return string(s)
}

func remark(f finding.Finding, ignored finding.Ignored) string {
	switch {
	case f.Status != finding.Failing:
		return " [" + statusText(f.Status) + "]"
	case ignored.Has(f):
		return " [ignored]"
	case f.IsOlder():
		return " [older than the change]"
	case f.Schedule != nil && f.Schedule.Unsteady:
		return " [needs an order of goroutines, which may not repeat]"
	case f.Schedule != nil:
		return " [needs an order of goroutines]"
	case f.Clipped:
		return " [needs a slice with no spare capacity]"
	case f.FailureRate > 0:
		return " [fails now and then]"
	}
	return ""
}

// headline returns a failure's title, after its kind unless the title starts with that.
func headline(c detect.Failure) string {
	if strings.HasPrefix(c.Title, string(c.Kind)) {
		return Line(c.Title)
	}
	return string(c.Kind) + ": " + Line(c.Title)
}

func position(f detect.Frame) string { return fmt.Sprintf("%s:%d", Line(f.File), f.Line) }

// label returns name for the first of several lines only.
func label(name string, line int) string {
	if line > 0 {
		return ""
	}
	return name
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func section(w io.Writer, title, text string) {
	if text != "" {
		fmt.Fprintf(w, "\n%s\n%s", title, Block("    ", text))
	}
}
