package report

import (
	"fmt"
	"io"

	"github.com/gnaw-fuzz/gnaw/internal/vet"
)

// Vet prints each report on a line, in the compiler's form, or else says how much was found clean.
func Vet(w io.Writer, r vet.Result) {
	for _, fault := range r.Reports {
		fmt.Fprintf(w, "%s:%d:%d: %s\n", Line(fault.File), fault.Line, fault.Column, Line(fault.Message))
	}
	if len(r.Reports) == 0 && r.Files > 0 {
		fmt.Fprintf(w, "Nothing to report in %s.\n", plural(r.Files, "test file"))
	}
}
