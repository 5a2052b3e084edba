package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
)

// Binaries prints the binaries that were built.
func Binaries(w io.Writer, binaries []ossfuzz.Binary, asJSON bool) error {
	if asJSON {
		return JSON(w, struct {
			Targets []ossfuzz.Binary `json:"targets"`
		}{append([]ossfuzz.Binary{}, binaries...)})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, b := range binaries {
		if b.Error != "" {
			continue
		}
		fmt.Fprintf(table, "%s\t%s", b.File, Line(b.String()))
		if b.Seeds > 0 {
			fmt.Fprintf(table, "\t%s", plural(b.Seeds, "seed"))
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

// BuildErrors prints why each target was not built, and reports whether there is any.
func BuildErrors(w io.Writer, binaries []ossfuzz.Binary) (failed bool) {
	for _, b := range binaries {
		if b.Error != "" {
			failed = true
			Message(w, b.String()+": "+b.Error)
		}
	}
	return failed
}
