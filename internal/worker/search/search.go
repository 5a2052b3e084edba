// Package search decides which input a worker runs next.
//
// It is a state machine, not a loop, because the goroutine that calls it ends whenever a target calls t.SkipNow.
// It never reads a clock: the same seed, corpus and coverage give the same inputs.
//
// An input with a new feature becomes an entry, and is trimmed to what its features need. An entry carries those, so a
// new worker takes over a corpus without running it. Entries get work in proportion to their weight, and work is
// counted in comparisons made.
package search

import (
	"math/rand/v2"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/inputgen"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A stage is a source of inputs.
type stage interface {
	// next appends an input to dst, or returns false when the stage is over.
	next(dst []byte) ([]byte, bool)
	// observe is called after that input has run, while the counters still hold its coverage.
	observe(passed bool)
}

// A Search produces inputs. For each, call Next, then BeginRun, then the target, then EndRun.
type Search struct {
	// Canonical, if set, returns an input that means the same as the last one, and is better to mutate.
	Canonical func() []byte
	// Secrets, if set, returns the secrets of the last run, which no comparison may copy into an input.
	Secrets func() []string

	signature arg.Signature
	longest   int      // of the inputs to keep
	secrets   []string // from gnaw
	rand      *rand.Rand
	edges     *edges.Map
	mutator   *inputgen.Mutator
	pool      pool
	userCode  userCode
	changed   changedCode
	publish   func(wire.Entry)

	// The stages, the most urgent first.
	recheck replay  // inputs whose coverage was not all seen
	given   replay  // inputs from gnaw
	trims   []*trim // of new entries
	havoc   havoc

	stage   stage // where the input in flight came from
	input   []byte
	isGiven bool // it came from gnaw, and is not trimmed: a person chose it, or an earlier run trimmed it
	tracing bool
	log     trace.Log // of the last input that was traced
	recent  recent
}

// New returns a search for inputs of the given signature. It calls publish with each entry that it adds or improves.
func New(signature arg.Signature, start wire.Start, m *edges.Map, attempts []uint8, publish func(wire.Entry)) *Search {
	s := &Search{signature: signature, rand: rand.New(rand.NewPCG(start.Seed, 0)), edges: m, publish: publish}
	s.mutator = inputgen.New(inputgen.Config{
		Signature:  signature,
		Rand:       s.rand,
		MaxLen:     start.MaxLen,
		Dictionary: start.Dictionary,
		Attempts:   attempts,
		IsUsers:    s.userCode.contains,
		Donor:      func() []byte { return s.pool.donor(s.rand) },
	})
	s.longest, s.secrets = start.MaxLen+signature.Overhead(), start.Secrets
	s.pool.byKey = map[uint64]*entry{}
	s.userCode = userCode{goroot: start.GOROOT + "/src/", reached: map[uintptr]bool{}}
	s.changed = changedCode{lines: start.Changed, isNear: map[uintptr]bool{}}
	s.havoc.Search = s
	return s
}

// Try queues inputs to run as they are, in place of any left from before, and counts in begun how many have started.
func (s *Search) Try(inputs [][]byte, begun *uint32) {
	s.given = replay{inputs: inputs, begun: begun}
}

// Adopt takes over entries that other workers found, without running them.
func (s *Search) Adopt(entries []wire.Entry) {
	for _, e := range entries {
		if known := s.pool.byKey[e.Key()]; known != nil {
			known.Input = e.Input
		} else {
			s.pool.add(e, s.edges.See(e.Features))
		}
	}
}

// Next returns the next input, which is valid until the next call.
func (s *Search) Next() []byte {
	for {
		switch {
		case len(s.recheck.inputs) > 0:
			s.stage = &s.recheck
		case len(s.given.inputs) > 0:
			s.stage, s.isGiven = &s.given, true
		case len(s.trims) > 0:
			s.stage, s.isGiven = s.trims[0], false
		default:
			s.stage, s.isGiven = &s.havoc, false
		}
		var ok bool
		if s.input, ok = s.stage.next(s.recent.buffer()); ok {
			return s.input
		}
		s.trims = s.trims[1:] // No other stage that was chosen can be over.
	}
}

// BeginRun starts measuring. Nothing but the target may run between it and EndRun.
func (s *Search) BeginRun() {
	s.edges.Clear()
	if s.tracing {
		trace.Start()
	}
}

// EndRun takes the verdict on the last input. One that failed is never kept, so that its coverage is left for an input
// that passes. Nor is a given one that is longer than the limit.
func (s *Search) EndRun(passed bool) {
	if s.tracing {
		s.log, s.tracing = trace.Stop(), false
	}
	// The counters are read first, since all that follows may call instrumented code.
	var features []edges.Feature
	if passed && len(s.input) <= s.longest {
		isNew := s.edges.IsNew()
		sweepDue := s.recent.add(s.input) || isNew || s.isGiven
		if deferred := sweepDue && s.sweep(); isNew && !deferred {
			features = s.edges.Unseen()
		}
	}
	s.stage.observe(passed)
	if s.isWorthKeeping(features) {
		s.keep(features)
	}
}

// isWorthKeeping judges the last input by the features that it was first to have.
func (s *Search) isWorthKeeping(features []edges.Feature) bool {
	// The loops over a longer input wrap their counters, so a new count is chance, and would cost many slow runs.
	const long = 2 << 10
	if len(s.input) > long && !s.isGiven {
		return slices.ContainsFunc(features, s.edges.IsUntaken)
	}
	return len(features) > 0
}

// sweep reports whether there is coverage in the cold counters. They hold the sum of the recent runs and of the
// worker's own calls between them, so each of those inputs must run again to be credited with its share.
func (s *Search) sweep() bool {
	found := s.edges.Sweep()
	if unswept := s.recent.swept(found); found {
		s.RunAgain(unswept)
	}
	return found
}

// RunAgain queues the last n inputs that passed, of which there are at most [Remembered]. Call it between runs.
func (s *Search) RunAgain(n int) { s.recheck.inputs = append(s.recheck.inputs, s.recent.last(n)...) }

// AnyEntry returns an input of the pool, or nil if that is empty. It leaves the search's own choices as they were.
func (s *Search) AnyEntry(r *rand.Rand) []byte { return s.pool.donor(r) }

// keep adds the last input to the pool.
func (s *Search) keep(features []edges.Feature) {
	e := s.pool.add(wire.Entry{Input: slices.Clone(s.input), Features: features}, s.edges.See(features))
	// It is published before it is trimmed, since trimming may end the worker.
	s.publish(e.Entry)
	s.mutator.Progress()
	if !s.isGiven {
		s.trims = append(s.trims, &trim{Search: s, entry: e})
	}
}

// replay runs a list of inputs as they are.
type replay struct {
	inputs [][]byte
	begun  *uint32
}

func (r *replay) next(dst []byte) ([]byte, bool) {
	dst, r.inputs = append(dst, r.inputs[0]...), r.inputs[1:]
	if r.begun != nil {
		*r.begun++
	}
	return dst, true
}

func (*replay) observe(bool) {}
