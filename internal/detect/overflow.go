package detect

import (
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/overflow"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var overflows = &Detector{
	Kind:        "overflow",
	Description: "An input makes signed arithmetic wrap",
	Sign:        wire.Overflow,
	OptIn:       true,
	assess:      assessOverflow,
	Test:        Test{NeedsGnaw: "go test does not notice a wrap"},
}

// assessOverflow blames the first wrap, since any others may only follow from it.
func assessOverflow(e *evidence, m Measurement) *diagnosis {
	if len(m.Calls) == 0 {
		return nil
	}
	goroutines := testrun.ParseGoroutines(m.Calls[0].Stack)
	for i, g := range goroutines {
		goroutines[i].Calls = slices.DeleteFunc(g.Calls, func(c testrun.Call) bool { return strings.HasSuffix(c.Package, "/"+overflow.Package) })
	}
	sites := e.firstUserSites(goroutines)
	if len(sites) == 0 {
		return nil
	}
	expression, values, _ := strings.Cut(string(m.Calls[0].Text), "\x00")
	d := &diagnosis{message: expression + " wraps: " + values, summary: summarize(expression) + " wraps", class: code(expression), cwe: 190}
	d.sites, d.place = sites, sites[0].place()
	return d
}
