package search

import (
	"math/rand/v2"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// An entry is an input in the pool, with its place in the schedule.
type entry struct {
	wire.Entry
	weight float32 // its share of the work, relative to other entries
	visits int
}

// The pool holds the inputs that mutations start from, and shares the work between them.
type pool struct {
	entries []*entry
	// used is the work spent on each entry, divided by its weight. It is apart so that pick scans few cache lines.
	used  []float32
	byKey map[uint64]*entry
	// withNewEdge holds the entries that were first to take an edge, rather than only to take one more often.
	withNewEdge []*entry
}

// An entry that only changed how often an edge is taken has the weight 1.
const (
	edgeWeight     = 8  // it took a new edge
	userCodeWeight = 48 // it got to a new comparison in the user's code
	changedFactor  = 8  // on top of that, if it gets to a line that is under review
)

func (p *pool) add(found wire.Entry, newEdges int) *entry {
	e := &entry{Entry: found, weight: 1}
	if newEdges > 0 {
		e.weight = edgeWeight
		p.withNewEdge = append(p.withNewEdge, e)
	}
	p.entries, p.used = append(p.entries, e), append(p.used, 0)
	p.byKey[e.Key()] = e
	return e
}

// pick returns the index of the entry that is furthest behind its share. A new entry is therefore mutated at once,
// until it has had as much as the older ones.
func (p *pool) pick(r *rand.Rand) int {
	// Ties go to whichever comes first after a random start, or a restarted worker would always repeat itself.
	start := r.IntN(len(p.used))
	best, least := start, p.used[start]
	for i, used := range p.used[start:] {
		if used < least {
			best, least = start+i, used
		}
	}
	for i, used := range p.used[:start] {
		if used < least {
			best, least = i, used
		}
	}
	return best
}

func (p *pool) charge(index, work int) {
	p.used[index] += float32(work) / p.entries[index].weight
}

// donor returns an input to splice from.
func (p *pool) donor(r *rand.Rand) []byte {
	from := p.withNewEdge
	if len(from) == 0 || r.IntN(4) == 0 {
		from = p.entries
	}
	if len(from) == 0 {
		return nil
	}
	return from[r.IntN(len(from))].Input
}
