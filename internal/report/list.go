package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

type listedTarget struct {
	target.Key
	File string `json:"file"`
	Line int    `json:"line"`

	Auto       bool   `json:"auto,omitempty"`
	Func       string `json:"func,omitempty"`
	Statements int    `json:"statements,omitempty"` // that it can reach and no written target can
}

// List prints targets with their positions, and then the functions that got no generated one, as tables or as JSON.
func List(w io.Writer, relative func(path string) string, l target.Listing, asJSON bool) error {
	listed := []listedTarget{}
	for _, t := range l.Targets {
		row := listedTarget{Key: t.Key, File: relative(t.File), Line: t.Line}
		if t.Draft != nil {
			row.Auto, row.Func, row.Statements = true, t.Draft.Func, t.Draft.Weight
		}
		listed = append(listed, row)
	}
	if asJSON {
		return JSON(w, struct {
			Targets []listedTarget   `json:"targets"`
			Skipped []target.Skipped `json:"skipped,omitempty"`
		}{listed, l.Skipped})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range listed {
		fmt.Fprintf(table, "%s\t%s\t%s:%d", Line(t.Package), t.Name, Line(t.File), t.Line)
		if t.Auto {
			fmt.Fprintf(table, "\tgenerated, for %s", plural(t.Statements, "statement"))
		}
		fmt.Fprintln(table)
	}
	if len(l.Skipped) > 0 {
		fmt.Fprintln(table, "\nFunctions that take text and are not fuzzed")
	}
	for _, s := range l.Skipped {
		fmt.Fprintf(table, "%s\t%s\t%s\n", Line(s.Package), s.Func, Line(s.Why))
	}
	return table.Flush()
}
