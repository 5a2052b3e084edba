package campaign

import (
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// maxHeld is enough for every distinct failure of a target's seeds.
const maxHeld = 100

// A probation holds back a new draft's failures, and its corpus, until some input has passed. Until then the fault is more likely the
// draft's than the code's: it may lack a step of set-up, or check something that nobody promised.
type probation struct {
	over bool
	held []finding.Sighting
}

// release takes the failures of a turn, and returns those that count by now.
func (p *probation) release(failures []finding.Sighting, stats engine.Stats) (counted []finding.Sighting) {
	p.held = append(p.held, failures...)
	if p.over = p.over || stats.Corpus > 0 && stats.Executions > stats.Skips+stats.Failed; p.over {
		counted, p.held = p.held, nil
	}
	p.held = p.held[:min(len(p.held), maxHeld)]
	return counted
}
