package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store/importer"
)

// Import prints what an import brought.
func Import(w io.Writer, r importer.Result) {
	for _, t := range r.Targets {
		if t.Error != "" && t.Inputs == 0 && t.Layout == "" {
			continue
		}
		fmt.Fprintf(w, "%s: %s, %s (%d new)", Line(t.String()), plural(t.Crashers, "crasher"), plural(t.Inputs, "input"), t.Added)
		if t.Layout != "" {
			fmt.Fprintf(w, ", layout %s", t.Layout)
		}
		fmt.Fprintln(w)
		for _, name := range t.Passing {
			fmt.Fprintf(w, "    %s does not fail now\n", Line(name))
		}
	}
	if len(r.Ignored) > 0 {
		fmt.Fprintf(w, "Not counted: %s in %s.\n", plural(len(r.Ignored), "finding"), finding.IgnoreFile)
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(w)
		Findings(w, r.Findings, nil)
		fmt.Fprintf(w, "\n%s. `gnaw promote ID` turns a finding into a test.\n", plural(len(r.Findings), "finding"))
	}
}

// ImportErrors prints what could not be imported.
func ImportErrors(w io.Writer, r importer.Result) {
	for _, t := range r.Targets {
		if t.Error != "" {
			Message(w, strings.TrimPrefix(t.String()+": ", ": ")+t.Error) // A directory may belong to no target.
		}
	}
}
