package campaign

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

const (
	// shortestTurn lets a target run its seeds and a little more, however many targets share however little time.
	shortestTurn = 20 * time.Millisecond
	// stalledShare is the time that a stalled target gets, relative to one that still finds new coverage.
	stalledShare = 0.25
	// draftTurns is into how many turns a draft's time is cut, so that the many which soon stall leave theirs to others.
	draftTurns = 5
	// maxIdleWorkers is how many workers may wait in memory for their targets' next turns.
	maxIdleWorkers = 64
	// restartTurnFactor is how much longer turns are when each has to start a process.
	restartTurnFactor = 8
)

// work is one worker's loop. Its clock runs only while it fuzzes, so building and minimizing cost no target its time.
// Findings are confirmed and minimized under ctx, and inputs run under fuzzing, which may end sooner.
func (c *campaign) work(ctx, fuzzing context.Context, worker int) {
	// A bug that a generated target has stored must be known as that one's, or as fixed, before another runs into it.
	c.claiming.Do(func() {
		for _, r := range c.runs {
			if r.target.Generated && fuzzing.Err() == nil {
				r.resuming.Do(func() { r.resume(ctx) })
			}
		}
	})
	for fuzzing.Err() == nil {
		r, turn := c.next(worker)
		if r == nil {
			return
		}
		r.takeTurn(ctx, fuzzing, turn, &c.elapsed[worker])
		c.removeWorkerIfDone(r.Package)
	}
}

// next picks the target that is furthest behind its share, and books a turn for it.
func (c *campaign) next(worker int) (*run, engine.Turn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := c.Budget.Time - c.elapsed[worker]
	timeIsUp := c.Budget.Time > 0 && left <= 0
	var best *run
	var open int
	var shares float64
	building := map[string]bool{} // by package
	for _, r := range c.runs {
		if r.active > 0 && r.fuzzer == nil {
			building[r.Package] = true
		}
	}
	for _, r := range c.runs {
		if !r.wantsTurn() {
			continue
		}
		open, shares = open+1, shares+r.share()
		// No target goes without a turn or leaves a stored input out, or a pass would not mean that all ran.
		if (!timeIsUp || r.turns == 0 || r.Pending > 0 && r.active == 0) && (best == nil || r.weightedTime(building) < best.weightedTime(building)) {
			best = r
		}
	}
	if best == nil {
		return nil, engine.Turn{}
	}

	turn := engine.Turn{Time: best.engine.Turn}
	if c.stopsBetweenTurns() {
		turn.Time *= restartTurnFactor
	}
	if c.Budget.Time > 0 {
		share := time.Duration(float64(c.Budget.Time) * float64(min(c.Workers, open)) * best.share() / shares)
		// Drafts leave much of their time to the others.
		best.lastTurn = best.turns == 0 && share <= turn.Time && !c.Auto
		if best.Auto {
			share /= draftTurns
		}
		if turn.Time = min(turn.Time, max(share, shortestTurn), left); best.turns == 0 {
			turn.Time = max(turn.Time, shortestTurn)
		}
	}
	if c.Budget.Inputs > 0 {
		turn.Inputs = c.Budget.Inputs - min(best.Executions, c.Budget.Inputs)
	}
	if best.Pending > 0 && (timeIsUp || c.Budget.Inputs > 0 && turn.Inputs == 0) {
		turn = engine.Turn{Time: best.engine.Turn, Inputs: uint64(best.Pending)}
	}
	best.turns++
	best.active++
	best.booked += turn.Time
	return best, turn
}

// stopsBetweenTurns reports whether there are too many targets for each to keep its idle workers.
func (c *campaign) stopsBetweenTurns() bool {
	return len(c.runs)*min(c.Workers, len(c.runs)) > maxIdleWorkers && len(c.runs) > c.Workers
}

// removeWorkerIfDone deletes the binary of a package whose targets are unlikely to get another turn. Those of a large
// module would take gigabytes together.
func (c *campaign) removeWorkerIfDone(pkg string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	needsIt := func(r *run) bool {
		return r.Package == pkg && (r.active > 0 || r.wantsTurn() && (!r.lastTurn || r.Pending > 0))
	}
	if c.stopsBetweenTurns() && !slices.ContainsFunc(c.runs, needsIt) {
		c.ws.Builder.Remove(pkg, build.WorkerRecipe)
	}
}

// wantsTurn reports whether a worker can fuzz the target now. A count of inputs is left to one worker at a time.
func (r *run) wantsTurn() bool {
	if r.Error != "" || r.Note != "" {
		return false
	}
	return r.c.Budget.Inputs == 0 || r.active == 0 && (r.Executions < r.c.Budget.Inputs || r.Pending > 0)
}

// weightedTime orders targets: the less time one has had for its share, the sooner it runs.
func (r *run) weightedTime(building map[string]bool) float64 {
	switch {
	case r.turns == 0 && building[r.Package]:
		return 0 // A worker would only wait for that binary, where it could build another.
	case r.turns == 0:
		return -r.share()
	case r.fuzzer == nil:
		return math.MaxFloat64 // Another worker is building it.
	}
	had := (r.Seconds + r.booked.Seconds()) / r.share()
	switch {
	case !r.Stalled():
		return had
	case r.Auto:
		// Most drafts have little to explore, and together they would keep much of the time.
		return had / stalledShare * r.Seconds / (2 * max(r.LastGrowth, shortestTurn.Seconds()))
	}
	return had / stalledShare
}

// share returns the time that the target deserves, where a written one has 1.
func (r *run) share() float64 {
	share := 1.0
	if r.Auto {
		share = r.target.Draft.Share
	}
	if r.Unaffected {
		share *= unaffectedShare
	}
	return share
}

// Stalled reports whether the later half of the target's time has brought no new coverage.
func (s Status) Stalled() bool { return s.LastGrowth < s.Seconds/2 }
