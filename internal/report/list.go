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
}

// List prints targets with their positions, as a table or as JSON.
func List(w io.Writer, relative func(path string) string, targets []target.Target, asJSON bool) error {
	listed := []listedTarget{}
	for _, t := range targets {
		listed = append(listed, listedTarget{t.Key, relative(t.File), t.Line})
	}
	if asJSON {
		return JSON(w, struct {
			Targets []listedTarget `json:"targets"`
		}{listed})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range listed {
		fmt.Fprintf(table, "%s\t%s\t%s:%d\n", Line(t.Package), t.Name, Line(t.File), t.Line)
	}
	return table.Flush()
}
