package search

import "slices"

const (
	// A visit's length is set in steps, which are comparisons made, so that slow entries get fewer runs.
	// It is long enough that tracing the entry and picking the next cost a few percent.
	visitSteps = 200_000
	// baseSteps is the cost of running any input, in steps.
	baseSteps = 300
	minRuns   = 8

	// Every other visit goes into the entry's layers, up to maxDepth deep.
	maxDepth = 3
)

// havoc is the stage that never ends. It visits one entry after another: it traces the entry's comparisons, on the
// first visit tries to satisfy each that no input has, and then runs random mutations.
type havoc struct {
	*Search
	index  int    // of the entry in the pool
	entry  *entry // nil while the pool is empty
	traced bool
	runs   int // left in this visit
}

func (h *havoc) next(dst []byte) ([]byte, bool) {
	input, ok := h.mutator.Solve(dst)
	if !ok && h.runs > 0 {
		h.runs--
		input, ok = h.mutator.Mutate(dst), true
	}
	if ok {
		h.tracing = h.mutator.WantsLog()
		return input, true
	}
	h.tracing, h.traced = true, false
	if len(h.pool.entries) == 0 {
		// No input has passed yet, so mutations start from nothing.
		h.mutator.Focus(nil)
		return h.mutator.Mutate(dst), true
	}
	h.index = h.pool.pick(h.rand)
	h.entry = h.pool.entries[h.index]
	h.mutator.Focus(h.entry.Input)
	return append(dst, h.entry.Input...), true
}

func (h *havoc) observe(passed bool) {
	e := h.entry
	switch {
	case e == nil:
		return
	case !h.traced:
		h.beginVisit(e)
		return
	case h.mutator.WantsLog():
		h.forgetSecrets()
		h.mutator.Observe(h.log)
	}
	if passed && len(h.input) < len(e.Input) && h.edges.HasAll(e.Features) {
		e.Input = slices.Clone(h.input)
		h.publish(e.Entry)
	}
}

// beginVisit takes the entry's own log.
func (h *havoc) beginVisit(e *entry) {
	h.traced = true
	steps := baseSteps + h.log.Steps + len(e.Input)
	h.runs = max(minRuns, visitSteps/steps)
	solve := e.visits == 0
	if solve && e.weight == edgeWeight && h.userCode.isNew(h.log) {
		e.weight = userCodeWeight
	}
	if solve && h.changed.isReachedBy(h.log) {
		e.weight *= changedFactor
	}
	h.pool.charge(h.index, h.runs*steps)
	if h.Canonical != nil {
		h.edges.Uncounted(func() { h.mutator.Focus(h.Canonical()) })
	} else if e.visits%2 == 1 && len(h.log.Unwrappings) > 0 {
		// It may have many side by side, so each may be new.
		h.edges.Uncounted(func() { solve = h.mutator.Enter(h.log, 1+e.visits/2%maxDepth) })
	}
	h.forgetSecrets()
	h.mutator.Learn(h.log, solve)
	e.visits++
}
