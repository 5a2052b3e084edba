package schedule

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// Most bugs of order need one or two switches, and few more than fewSwitches.
	fewSwitches = 5
	// A run of more than manySteps repeats its work, and each repeat deserves switches of its own.
	manySteps = 200
	maxChoice = 3
	maxKept   = 256
)

// An Explorer chooses the schedule of each run. It adds switches to those that have reached something new.
type Explorer struct {
	rand  *rand.Rand
	kept  []Schedule
	last  Schedule
	steps int // that recent runs took
}

// NewExplorer returns an explorer that knows no schedule yet.
func NewExplorer(r *rand.Rand) *Explorer { return &Explorer{rand: r} }

// Next returns a schedule, which is valid until the next call.
func (e *Explorer) Next() Schedule {
	e.last = e.last[:0]
	switch {
	case e.steps == 0 || e.rand.IntN(16) == 0:
		return e.last
	case e.steps > manySteps && e.rand.IntN(2) == 0:
		gap := 2 << e.rand.IntN(6)
		for step := 1 + e.rand.IntN(gap); step <= e.steps && len(e.last) < MaxSwitches; step += 1 + e.rand.IntN(gap) {
			e.last = append(e.last, [2]int{step, e.choice()})
		}
		return e.last
	case len(e.kept) > 0 && e.rand.IntN(2) == 0:
		e.last = append(e.last, e.kept[e.rand.IntN(len(e.kept))]...)
	}
	for more := true; more && len(e.last) < fewSwitches; more = e.rand.IntN(3) == 0 {
		step := 1 + e.rand.IntN(e.steps)
		if len(e.last) > 0 && e.rand.IntN(2) == 0 {
			step = e.last[len(e.last)-1][0] + 1 + e.rand.IntN(8) // The goroutine that took over has got this far.
		}
		e.last = append(e.last, [2]int{step, e.choice()})
	}
	slices.SortFunc(e.last, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	return e.last
}

func (e *Explorer) choice() int { return 1 + e.rand.IntN(1+e.rand.IntN(maxChoice)) }

// Observe takes the result of the last schedule, and whether its run took a new edge.
func (e *Explorer) Observe(r Result, hasNewEdge bool) {
	// Many inputs end before their goroutines start.
	if e.steps = max(r.Steps, e.steps-1-e.steps/16); (r.IsNew || hasNewEdge) && len(e.last) > 0 && len(e.last) < fewSwitches {
		e.kept = append(e.kept[max(0, len(e.kept)-maxKept):], slices.Clone(e.last))
	}
}
