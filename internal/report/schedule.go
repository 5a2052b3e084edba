package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// stepWidth is how much of a step's line a column of text shows.
const stepWidth = 48

// An interleaving is a schedule's steps in a table, with a column for each goroutine.
type interleaving struct {
	Goroutines []int
	Rows       [][]string // each has one cell that is not empty
}

// newInterleaving returns nil if there are no steps.
func newInterleaving(s *finding.Schedule) *interleaving {
	if s == nil || len(s.Steps) == 0 {
		return nil
	}
	table := new(interleaving)
	for _, step := range s.Steps {
		table.Goroutines = append(table.Goroutines, step.Goroutine)
	}
	slices.Sort(table.Goroutines)
	table.Goroutines = slices.Compact(table.Goroutines)
	for _, step := range s.Steps {
		row := make([]string, len(table.Goroutines))
		row[slices.Index(table.Goroutines, step.Goroutine)] = Line(fmt.Sprintf("%s:%d %s", path.Base(step.File), step.Line, step.Source))
		table.Rows = append(table.Rows, row)
	}
	return table
}

// scheduleText returns the table as text, or "".
func scheduleText(s *finding.Schedule) string {
	table := newInterleaving(s)
	if table == nil {
		return ""
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, g := range table.Goroutines {
		fmt.Fprintf(w, "goroutine %d\t", g)
	}
	for _, row := range table.Rows {
		fmt.Fprintln(w)
		for _, cell := range row {
			fmt.Fprint(w, clip(strings.ReplaceAll(cell, "\t", " "), stepWidth), "\t")
		}
	}
	w.Flush()
	lines := strings.Split(text.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
