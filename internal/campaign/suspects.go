package campaign

import (
	"context"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// Most suspects turn out to be known or harmless. Measuring those may take firstAllowance, and then one part in
// allowanceDivisor of the target's fuzzing time. The others wait, or are dropped for newer ones.
const (
	firstAllowance   = time.Second
	allowanceDivisor = 30
	maxWaiting       = 64
)

// suspects are the inputs of one target that wait to be measured.
type suspects struct {
	waiting []finding.Sighting
	wasted  time.Duration
	busy    bool // one is being measured
}

func (s *suspects) add(more []finding.Sighting) {
	s.waiting = append(s.waiting, more...)
	s.waiting = s.waiting[max(0, len(s.waiting)-maxWaiting):]
}

// next returns the newest, which is the least like those before it, if there is time for it.
func (s *suspects) next(fuzzed time.Duration) (suspect finding.Sighting, ok bool) {
	n := len(s.waiting)
	if n == 0 || s.busy || s.wasted > firstAllowance+fuzzed/allowanceDivisor {
		return suspect, false
	}
	suspect, s.waiting, s.busy = s.waiting[n-1], s.waiting[:n-1], true
	return suspect, true
}

// measureSuspects takes in as many of the target's suspects as there is time for.
func (r *run) measureSuspects(ctx, fuzzing context.Context) {
	for fuzzing.Err() == nil {
		var suspect finding.Sighting
		var ok bool
		var findings int
		r.update(func() {
			suspect, ok = r.suspects.next(time.Duration(r.Seconds * float64(time.Second)))
			suspect.Seconds, findings = r.Seconds, r.Findings
		})
		if !ok {
			return
		}
		// The first suspect of a package waits for its binary, which is no fault of its own.
		_, _ = r.c.ws.Builder.Metered(ctx, r.target) // Measuring meets the same error.
		began := time.Now()
		r.fail(ctx, r.add(ctx, suspect))
		r.update(func() {
			if r.suspects.busy = false; r.Findings == findings {
				r.suspects.wasted += time.Since(began)
			}
		})
	}
}
