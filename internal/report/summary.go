package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// reportedValue is how much of one value of an input a report holds. An input may have megabytes.
const reportedValue = 2000

// A summary is a snapshot in the words that all formats use.
type summary struct {
	Verdict  string
	Inputs   uint64 // in each target's last run
	Seconds  float64
	Trends   string
	Rows     []targetRow
	Problems []problem
	short    func(target.Key) string
}

// A targetRow is a target's line in a table.
type targetRow struct {
	Name, State                               string
	Covered, Inputs, Skipped, Fuzzed, LastNew string
	Target                                    snapshot.Target
}

// A problem is a reason why some targets were not fuzzed or not measured.
type problem struct{ Targets, Text string }

func newSummary(o *snapshot.Snapshot) summary {
	d := summary{short: shortNames(o.Targets, func(t snapshot.Target) target.Key { return t.Key })}
	counts := map[string]int{}
	for _, t := range o.Targets {
		states := statesOf(t)
		for _, s := range states {
			counts[s]++
		}
		d.Rows = append(d.Rows, d.row(t, strings.Join(states, ", ")))
		d.Inputs, d.Seconds = d.Inputs+t.Last().Executions, d.Seconds+t.Last().Seconds
		switch n, text := len(d.Problems), cmp.Or(t.Error, t.Coverage.Error); {
		case text == "":
		case n > 0 && d.Problems[n-1].Text == text:
			d.Problems[n-1].Targets += ", " + d.short(t.Key)
		default:
			d.Problems = append(d.Problems, problem{d.short(t.Key), text})
		}
	}
	var parts []string
	for _, state := range []string{trends[0].name, trends[1].name, trends[2].name, notFuzzed, couldNotRun} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	d.Trends = strings.Join(parts, ", ")

	switch open := len(o.Open()); {
	case open > 0:
		d.Verdict = plural(open, "open finding")
	case counts[couldNotRun] > 0:
		d.Verdict = "No open findings, but not all targets could run"
	case d.Inputs == 0:
		d.Verdict = "No open findings, and no fuzzing on record"
	default:
		d.Verdict = "No open findings"
	}
	return d
}

// A target that has no trend is in one of these states.
const (
	notFuzzed   = "not fuzzed"
	couldNotRun = "could not run"
)

func statesOf(t snapshot.Target) (states []string) {
	switch {
	case t.Error != "":
		return []string{couldNotRun}
	case t.Last().Executions == 0:
		return []string{notFuzzed}
	}
	for _, trend := range trends {
		if trend.holds(t.Record) {
			states = append(states, trend.name)
		}
	}
	return states
}

func (d summary) row(t snapshot.Target, state string) targetRow {
	last := t.Last()
	row := targetRow{
		Name: d.short(t.Key), State: state, Target: t,
		Covered: percent(t.Coverage.Covered, t.Coverage.Total), Skipped: percent(last.Skips, last.Executions),
		Inputs: "-", Fuzzed: "-", LastNew: "-",
	}
	if last.Executions > 0 {
		row.Inputs, row.Fuzzed, row.LastNew = compact(float64(last.Executions)), duration(last.Seconds), duration(t.SecondsSinceGrowth())
	}
	return row
}

// reportedInput returns a finding's input, a value on each line.
func reportedInput(f finding.Finding) string {
	values := f.Values()
	for i, v := range values {
		values[i] = Line(clip(v, reportedValue))
	}
	return strings.Join(values, "\n")
}

// findingText describes a finding in plain text, for the formats that give it one field.
func findingText(f finding.Finding) string {
	var b strings.Builder
	section(&b, "Input", reportedInput(f))
	section(&b, "Message", f.Message)
	section(&b, "Schedule", scheduleText(f.Schedule))
	var stack []string
	for _, frame := range f.Frames {
		stack = append(stack, Line(frame.Func)+"  "+position(frame))
	}
	section(&b, "Stack", strings.Join(stack, "\n"))
	section(&b, "Reproduce", "gnaw replay "+f.ID)
	return strings.TrimPrefix(b.String(), "\n")
}

// findingState says why a finding is not simply a bug that still fails, if it is not.
func findingState(f snapshot.Finding) string {
	switch {
	case f.Status != finding.Failing:
		return Line(statusText(f.Status))
	case f.Ignored != "":
		return "ignored: " + Line(f.Ignored)
	case f.Difference != nil:
		return fmt.Sprintf("a difference from %.12s, which may be intended", f.Build.Base)
	}
	return ""
}
