package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/gnaw-fuzz/gnaw/internal/finding/promote"
)

// Promotion prints what became of one finding.
func Promotion(w io.Writer, r promote.Result) {
	f := r.Finding
	state := "promoted"
	switch {
	case r.LeftOut != "":
		state = "left out"
	case r.Earlier:
		state = "already promoted"
	case r.Error != "":
		state = "not promoted"
	}
	fmt.Fprintf(w, "%s  %s: %s\n", f.ID, state, headline(f.Failure))
	row := func(name, text string) {
		if text != "" {
			const indent = "            "
			fmt.Fprintf(w, "    %-7s %s", name, Block(indent, text)[len(indent):])
		}
	}
	row("why", r.LeftOut)
	if r.NoTest != "" {
		row("test", "none: "+r.NoTest)
	}
	row("test", r.File)
	if r.GoFuzz && r.File != "" {
		row("note", "no native []byte target stands for "+f.Target+", so the test is behind the gofuzz build tag")
	}
	row("entry", r.Entry)
	row("kept", r.Kept)
	if r.Entry == "" && r.Kept == "" && r.File != "" && f.Detector().EndsProcess {
		row("entry", "none: it would stop the whole suite")
	}
	if r.Outcome != "" {
		row("result", fmt.Sprintf("%s %s now", r.Test, r.Outcome))
		command := slices.Concat([]string{"go", "test", f.Package, "-run", "^" + r.Test + "$"}, promote.Flags(f))
		row("run", shellquote.Join(command...))
	}
	if r.Kept != "" {
		row("check", shellquote.Join("gnaw", "replay", r.Kept)+", as each `gnaw run` does")
	}
	row("error", r.Error)
}
