package campaign

import (
	"context"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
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
	waiting  []engine.Suspect
	measured []wire.Path // the last of those that have been
	wasted   time.Duration
	busy     bool // one is being measured
}

func (s *suspects) add(more []engine.Suspect) {
	s.waiting = append(s.waiting, more...)
	s.waiting = s.waiting[max(0, len(s.waiting)-maxWaiting):]
}

// next returns the one that is least like those before it, if there is time for it.
func (s *suspects) next(fuzzed time.Duration) (_ finding.Sighting, ok bool) {
	if len(s.waiting) == 0 || s.busy || s.wasted > firstAllowance+fuzzed/allowanceDivisor {
		return finding.Sighting{}, false
	}
	best, least := 0, 1.0
	for i, waiting := range s.waiting {
		likeness := waiting.Path.Likeness(s.measured)
		if len(waiting.Path) == 0 {
			likeness = 0.5
		}
		if likeness <= least {
			best, least = i, likeness
		}
	}
	suspect := s.waiting[best]
	s.waiting, s.busy = slices.Delete(s.waiting, best, best+1), true
	s.measured = append(s.measured[max(0, len(s.measured)-maxWaiting):], suspect.Path)
	return suspect.Sighting, true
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
		_, _ = r.c.ws.Builder.Metered(ctx, r.target, replay.ExtrasFor(suspect.Signs, suspect.Schedule != nil)) // Measuring meets the same error.
		began := time.Now()
		r.fail(ctx, r.add(ctx, suspect))
		r.update(func() {
			if r.suspects.busy = false; r.Findings == findings {
				r.suspects.wasted += time.Since(began)
			}
		})
	}
}
