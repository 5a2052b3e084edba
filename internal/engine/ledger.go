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

// A ledger is all that a target's workers have found and have yet to try. A new worker catches up from it without
// running anything, so little is lost when one dies.
type ledger struct {
	signature arg.Signature

	seeds  [][]byte // not yet tried; one round runs them all
	stored [][]byte // not yet tried, and shared out in batches

	records []record
	index   map[uint64]int // of the live record with each key
	edges   map[int]bool
}

type record struct {
	wire.Entry         // zero once a smaller entry has replaced it
	by         *worker // which has it already
}

// open queues the job's seeds and stored corpus, once the first worker has told the target's signature.
func (l *ledger) open(job Job, hello wire.Hello) {
	if l.signature != nil {
		return
	}
	l.signature, l.index, l.edges = hello.Signature, map[uint64]int{}, map[int]bool{}
	l.seeds = slices.Clone(hello.Seeds)
	for _, f := range job.Seeds {
		if slices.Equal(f.Entry.Types(), l.signature.Names()) {
			l.seeds = append(l.seeds, f.Entry.Raw())
		} else {
			job.Warn(fmt.Sprintf("skipping %s: %s takes %v", f.Path, job.Target.Name, l.signature))
		}
	}
	for _, f := range job.Corpus {
		if slices.Equal(f.Entry.Types(), l.signature.Names()) {
			l.stored = append(l.stored, f.Entry.Raw())
		}
	}
	if unfit := len(job.Corpus) - len(l.stored); unfit > 0 {
		job.Warn(fmt.Sprintf("skipping %d stored inputs of %s that no longer fit its arguments", unfit, job.Target.Key))
	}
	// The shortest input that has a feature then becomes its owner.
	slices.SortStableFunc(l.stored, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	if len(l.seeds) == 0 {
		l.seeds = [][]byte{nil} // Every argument at its zero value.
	}
}

// nextTurn returns a worker's orders for a round of at most so many inputs, or of any number if that is zero.
func (l *ledger) nextTurn(w *worker, inputs uint64) wire.Turn {
	turn := wire.Turn{Seeds: len(l.seeds), Inputs: inputs}
	for _, r := range l.records[w.cursor:] {
		if r.Features != nil && r.by != w {
			turn.Adopt = append(turn.Adopt, r.Entry)
		}
	}
	w.cursor = len(l.records)
	batch := min(len(l.stored), tryBatch)
	turn.Try = slices.Concat(l.seeds, l.stored[:batch])
	l.seeds, l.stored = nil, l.stored[batch:]
	// Mutating before the whole corpus has run would find it all again.
	if n := uint64(len(turn.Try)); n > 0 {
		turn.Inputs = min(n, cmp.Or(inputs, n))
	}
	return turn
}

// settle records what a round found, and takes back the inputs that it did not get to.
func (l *ledger) settle(w *worker, turn wire.Turn, r roundResult) {
	l.seeds = slices.Concat(turn.Try[min(r.tried, turn.Seeds):turn.Seeds], l.seeds)
	if left := turn.Try[max(r.tried, turn.Seeds):]; len(left) > 0 {
		l.stored = slices.Concat(left, l.stored)
	}
	for _, e := range r.found {
		if i, known := l.index[e.Key()]; known {
			if len(l.records[i].Input) <= len(e.Input) {
				continue
			}
			l.records[i] = record{}
		}
		l.index[e.Key()] = len(l.records)
		l.records = append(l.records, record{e, w})
		for _, f := range e.Features {
			l.edges[f.Edge()] = true
		}
	}
}

func (l *ledger) corpus() []corpus.Entry {
	var entries []corpus.Entry
	for _, r := range l.records {
		if r.Features != nil {
			entries = append(entries, decode(l.signature, r.Input))
		}
	}
	return entries
}

func decode(signature arg.Signature, raw []byte) corpus.Entry {
	e, _ := corpus.FromRaw(raw, signature.Names()...) // Every name of a signature is a known type.
	return e
}
