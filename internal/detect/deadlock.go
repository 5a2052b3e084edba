package detect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

// deadlock is a hang that a run under a schedule has proven, and so needs no timeout.
var deadlock = &Detector{
	Kind:        hang.Kind,
	class:       schedule.DeadlockMessage,
	recognize:   recognizeDeadlock,
	intended:    hang.intended,
	EndsProcess: true,
}

func recognizeDeadlock(e *evidence) *diagnosis {
	if !e.endedBy("fatal error") || !strings.HasPrefix(e.traceback.Message, schedule.DeadlockMessage) {
		return nil
	}
	d := &diagnosis{summary: schedule.DeadlockMessage, blocked: true}
	message, _, _ := strings.Cut(e.traceback.Message, "\n\n")
	d.message = strings.ReplaceAll(message, "\n\t", "\n")
	var stuck [][]site
	for _, g := range e.traceback.Goroutines {
		sites := e.userSites(g)
		if len(sites) == 0 || g.Calls[0].Package == "testing" || !g.Leaked && !strings.Contains(g.Waits, "Mutex") {
			continue
		}
		if stuck = append(stuck, sites); !strings.Contains(g.Waits, "Mutex") {
			d.message += fmt.Sprintf("\n%s waits at %s:%d (%s)", sites[0].Func, path.Base(sites[0].File), sites[0].Line, g.Waits)
		}
	}
	if len(stuck) > 0 {
		// Which goroutine comes first is chance, and the test only waits for the others.
		key := func(sites []site) string { return fmt.Sprint(sites[0].InTest(), sites[0].place()) }
		d.blame(slices.MinFunc(stuck, func(a, b []site) int { return strings.Compare(key(a), key(b)) }))
	}
	return d
}
