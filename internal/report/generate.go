package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/target/generate"
)

// Generated prints where each target was written, as a table or as JSON, and to errs why a package's were not.
// It reports whether there is such a package.
func Generated(w, errs io.Writer, results []generate.Result, asJSON bool) (failed bool, err error) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range results {
		if r.Error != "" {
			failed = true
			Message(errs, r.Package+": "+r.Error)
		} else if !asJSON {
			fmt.Fprintf(table, "%s\t%s\t%s\n", Line(r.File), r.Name, plural(r.Seeds, "seed"))
		}
	}
	if asJSON {
		return failed, JSON(w, struct {
			Targets []generate.Result `json:"targets"`
		}{results})
	}
	return failed, table.Flush()
}
