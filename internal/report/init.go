package report

import (
	"fmt"
	"io"

	"github.com/gnaw-fuzz/gnaw/internal/ci"
)

// Init prints what became of each of the files for CI.
func Init(w io.Writer, files []ci.File, asJSON bool) error {
	if asJSON {
		return JSON(w, struct {
			Files []ci.File `json:"files"`
		}{files})
	}
	written := false
	for _, f := range files {
		switch f.State {
		case ci.Written:
			written = true
			fmt.Fprintln(w, "wrote", f.Path)
		case ci.Same:
			fmt.Fprintln(w, "kept ", f.Path)
		case ci.Different:
			fmt.Fprintln(w, "kept ", f.Path+", which differs from gnaw's: move it away to get that")
		}
	}
	if written {
		fmt.Fprintln(w, "\nCommit them. `gnaw init --help` says what each workflow does.")
	}
	return nil
}
