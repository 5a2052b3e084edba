package detect

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var allocation = &Detector{
	Kind:   memory.Kind,
	class:  "at once",
	Sign:   wire.Allocation,
	assess: assessAllocation,
	// Another input makes the same line ask for more than there is.
	covers: func(f, other Failure) bool {
		return other.Kind == f.Kind && len(other.Within) > 0 && other.Within[0] == f.Frames[0]
	},
	intended: expandsValue,
	Test:     Test{Guard: countAllocated},
}

func assessAllocation(e *evidence, m Measurement) *diagnosis {
	sites := e.firstUserSites(m.goroutines())
	if m.Cost.Allocated < wire.LargeAllocation || len(sites) == 0 {
		return nil
	}
	d := &diagnosis{
		message: fmt.Sprintf("an input of %d bytes allocates %s at once", len(e.Input), humanize.IBytes(uint64(m.Cost.Allocated))),
		summary: "huge allocation", cwe: 789,
	}
	d.blame(sites)
	return d
}

func countAllocated(s Scope) string {
	return fmt.Sprintf(`var %[2]s, %[3]s runtime.MemStats
	runtime.ReadMemStats(&%[2]s)
	defer func() {
		runtime.ReadMemStats(&%[3]s)
		if n := %[3]s.TotalAlloc - %[2]s.TotalAlloc; n >= %[4]d<<20 {
			%[1]s.Errorf("allocated %%d MiB", n>>20)
		}
	}()
`, s.TB, s.Variable("before"), s.Variable("after"), wire.LargeAllocation>>20)
}
