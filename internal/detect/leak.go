package detect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var leak = &Detector{
	Kind:        "leak",
	Description: "Each run of an input leaves goroutines blocked for ever",
	Sign:        wire.Goroutines,
	assess:      assessLeak,
	Test:        Test{Guard: countGoroutines},
}

// assessLeak blames the line where the most goroutines wait, or else the one that started them. What a test starts is
// the test's to end.
func assessLeak(e *evidence, m Measurement) *diagnosis {
	byPlace, counts := map[string]testrun.Goroutine{}, map[string]int{}
	for _, g := range m.goroutines() {
		started := e.userSites(testrun.Goroutine{Calls: g.Starter})
		if len(started) == 0 || started[0].InTest() || e.Target.Generated && started[0].api.leavesWork {
			continue
		}
		place := append(e.userSites(g), started...)[0].place()
		byPlace[place], counts[place] = g, counts[place]+1
	}
	if len(counts) == 0 {
		return nil
	}
	place := slices.MaxFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[a], counts[b]), cmp.Compare(b, a))
	})
	if counts[place] < meter.LeakRuns {
		return nil
	}
	g := byPlace[place]
	started := e.userSites(testrun.Goroutine{Calls: g.Starter})[0]
	m.Cost.Starter = g.Starter[0].Symbol
	d := &diagnosis{
		message: fmt.Sprintf("each run leaves a goroutine that waits for ever (%s)\nit is started in %s, at %s:%d",
			g.Waits, started.Func, path.Base(started.File), started.Line),
		summary: "goroutine leak", cwe: 404,
	}
	d.blame(append(e.userSites(g), started))
	return d
}

// countGoroutines counts only those of one function, since others may start or end meanwhile for good reasons.
func countGoroutines(s Scope) string {
	return fmt.Sprintf(`%[2]s := func() int {
		stacks := make([]byte, 16<<20)
		return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), %[4]q)
	}
	%[3]s := %[2]s()
	%[1]s.Cleanup(func() {
		for i := 0; %[2]s() > %[3]s; i++ {
			if i == 10 {
				%[1]s.Fatalf("%%d goroutines are left behind", %[2]s()-%[3]s)
			}
			time.Sleep(100 * time.Millisecond)
		}
	})
`, s.TB, s.Variable("goroutines"), s.Variable("before"), "created by "+s.Cost.Starter)
}
