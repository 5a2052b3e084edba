package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// tryBatch is how many inputs of a stored corpus go to a worker at once, so that several can share a large one.
const tryBatch = 256

// A sharedCorpus holds the entries that a target's workers have found, and the inputs that they have yet to try. A new
// worker takes over the entries without running them, so little is lost when one dies.
type sharedCorpus struct {
	signature arg.Signature

	seeds  [][]byte // not yet tried; one round runs them all
	stored [][]byte // not yet tried, and shared out in batches

	records []record
	index   map[uint64]int // of the live record with each key
	edges   map[int]bool
}

type record struct {
	wire.Entry         // zero once a smaller entry has replaced it
	by         *worker // that found it, and so need not adopt it
}

// open queues the job's seeds and stored corpus, once the first worker has reported the target's signature.
func (c *sharedCorpus) open(job Job, hello wire.Hello) {
	if c.signature != nil {
		return
	}
	c.signature, c.index, c.edges = hello.Signature, map[uint64]int{}, map[int]bool{}
	c.seeds = slices.Clone(hello.Seeds)
	for _, f := range job.Seeds {
		if slices.Equal(f.Entry.Types(), c.signature.Names()) {
			c.seeds = append(c.seeds, f.Entry.Raw())
		} else {
			job.Warn(fmt.Sprintf("skipping %s: %s takes %v", f.Path, job.Target.Name, c.signature))
		}
	}
	c.stored = c.fitting(job.Corpus)
	if unfit := len(job.Corpus) - len(c.stored); unfit > 0 {
		job.Warn(fmt.Sprintf("skipping %d stored inputs of %s that no longer fit its arguments", unfit, job.Target.Key))
	}
	if len(c.seeds) == 0 {
		c.seeds = [][]byte{nil} // Every argument at its zero value.
	}
}

// fitting returns the raw inputs of those files that have the target's types. The shortest comes first, so that of the
// inputs that have a feature, the shortest is kept for it.
func (c *sharedCorpus) fitting(files []corpus.File) (inputs [][]byte) {
	for _, f := range files {
		if slices.Equal(f.Entry.Types(), c.signature.Names()) {
			inputs = append(inputs, f.Entry.Raw())
		}
	}
	slices.SortStableFunc(inputs, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	return inputs
}

// nextTurn returns a worker's orders for a round of at most so many inputs, or of any number if that is zero.
func (c *sharedCorpus) nextTurn(w *worker, inputs uint64) wire.Turn {
	turn := wire.Turn{Seeds: len(c.seeds), Inputs: inputs}
	for _, r := range c.records[w.synced:] {
		if r.Features != nil && r.by != w {
			turn.Adopt = append(turn.Adopt, r.Entry)
		}
	}
	w.synced = len(c.records)
	batch := min(len(c.stored), tryBatch)
	turn.Try = slices.Concat(c.seeds, c.stored[:batch])
	c.seeds, c.stored = nil, c.stored[batch:]
	// Mutating before the whole corpus has run would find it all again.
	if n := uint64(len(turn.Try)); n > 0 {
		turn.Inputs = min(n, cmp.Or(inputs, n))
	}
	return turn
}

// endTurn records what a round found, and takes back the inputs that it did not get to.
func (c *sharedCorpus) endTurn(w *worker, turn wire.Turn, r roundResult) {
	c.seeds = slices.Concat(turn.Try[min(r.tried, turn.Seeds):turn.Seeds], c.seeds)
	if left := turn.Try[max(r.tried, turn.Seeds):]; len(left) > 0 {
		c.stored = slices.Concat(left, c.stored)
	}
	for _, e := range r.found {
		if i, known := c.index[e.Key()]; known {
			if len(c.records[i].Input) <= len(e.Input) {
				continue
			}
			c.records[i] = record{}
		}
		c.index[e.Key()] = len(c.records)
		c.records = append(c.records, record{e, w})
		for _, f := range e.Features {
			c.edges[f.Edge()] = true
		}
	}
}

func (c *sharedCorpus) corpus() []corpus.Entry {
	var entries []corpus.Entry
	for _, r := range c.records {
		if r.Features != nil {
			entries = append(entries, decode(c.signature, r.Input))
		}
	}
	return entries
}

func decode(signature arg.Signature, raw []byte) corpus.Entry {
	e, _ := corpus.FromRaw(raw, signature.Names()...) // Every name of a signature is a known type.
	return e
}
