package detect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var memory = &Detector{
	Kind:        "memory",
	Description: "An input takes too much memory",
	Follows:     wire.Allocation,
	recognize:   recognizeMemory,
	intended:    expandsValue,
	EndsProcess: true,
	Exhausts:    true,
	Test:        Test{Guard: watchMemory},
}

// runtimeExit is the status with which Go's runtime ends a process.
const runtimeExit = 2

func recognizeMemory(e *evidence) *diagnosis {
	if !e.outOfMemory() {
		return nil
	}
	d := &diagnosis{message: "out of memory"}
	if e.traceback != nil {
		sites := e.allocatingSites()
		if d.within = sites; e.Target.Generated && allocatesBySize(sites) {
			d.blame(sites) // Many such targets reach the line, each by a way of its own.
		} else {
			d.blameFunc(sites, outermostLoop(sites))
		}
	}
	return d
}

var sizedAllocation = regexp.MustCompile(`\b(make|Make\w+|Grow|Repeat)\(`)

// allocatesBySize reports whether the innermost site asks for memory by a number, which the input may have chosen.
func allocatesBySize(sites []site) bool {
	return len(sites) > 0 && sizedAllocation.MatchString(sites[0].Source)
}

func (e *evidence) outOfMemory() bool {
	switch t := e.traceback; {
	case t == nil:
		return (e.Code == runtimeExit || e.Code == raceExit) && testrun.OutOfMemory(e.Output)
	case strings.HasPrefix(t.Cause, "SIG"):
		return testrun.OutOfMemory(e.Output)
	default:
		message, _, _ := strings.Cut(t.Message, "\n")
		return testrun.OutOfMemory(t.Cause + ": " + message)
	}
}

// allocatingSites returns the user's frames of the goroutine that ran out of memory. When it is the collector that
// runs out, goroutines that only wait come before that one.
func (e *evidence) allocatingSites() []site {
	return e.firstUserSites(slices.DeleteFunc(slices.Clone(e.traceback.Goroutines), func(g testrun.Goroutine) bool {
		return !g.Busy && !g.RunsTest()
	}))
}

// watchMemory reads Sys, which counts what the runtime has mapped, touched or not, as gnaw's own limit does. It never
// falls, so the last look also catches what came and went between two others.
func watchMemory(s Scope) string {
	return fmt.Sprintf(`%[1]s := func() {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if stats.Sys > %[2]d<<20 {
			debug.SetTraceback("all")
			panic("took more than %[2]d MiB of memory")
		}
	}
	defer %[1]s()
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			%[1]s()
		}
	}()
`, s.Variable("checkMemory"), max(1, s.Limits.Memory>>20))
}
