package search

import (
	"bytes"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A rig runs a search against a target that is instrumented by hand.
type rig struct {
	*Search
	counters  []byte
	published map[uint64]wire.Entry
	ran       []string
}

func newRig(seed uint64) *rig {
	r := &rig{counters: make([]byte, 4096), published: map[uint64]wire.Entry{}}
	r.Search = New(arg.Signature{arg.Bytes}, wire.Start{Seed: seed, MaxLen: 1000, GOROOT: "none"}, edges.New(r.counters), make([]uint8, 256),
		func(e wire.Entry) { r.published[e.Key()] = e })
	r.longest = 1 << 20 // Mutants stay short, but a test may give a long input.
	return r
}

func (r *rig) run(n int, target func(counters, input []byte) (passed bool)) {
	for range n {
		input := r.Next()
		r.ran = append(r.ran, string(input))
		r.BeginRun()
		r.EndRun(target(r.counters, input))
	}
}

func (r *rig) corpus() []string {
	var inputs []string
	for _, e := range r.published {
		inputs = append(inputs, string(e.Input))
	}
	slices.Sort(inputs)
	return inputs
}

// spells takes an edge, each in a block of its own, for every letter of "gnaw" that the input starts with.
func spells(counters, input []byte) bool {
	counters[0]++
	for i, want := range []byte("gnaw") {
		if i == len(input) {
			break
		}
		if trace.Int(uint64(want), uint64(input[i]), trace.Place{Site: uint(i)}, 1, true); input[i] != want {
			break
		}
		counters[100*(i+1)]++
	}
	return true
}

func TestTheCorpusEndsAsTheShortestInputForEachEdge(t *testing.T) {
	r := newRig(1)
	r.run(200_000, spells)
	if got, want := r.corpus(), []string{"", "g", "gn", "gna", "gnaw"}; !slices.Equal(got, want) {
		t.Errorf("the corpus is %q, want %q", got, want)
	}
}

func TestOneSeedGivesOneSequenceOfInputs(t *testing.T) {
	a, b, c := newRig(1), newRig(1), newRig(2)
	for _, r := range []*rig{a, b, c} {
		r.run(5000, spells)
	}
	if !slices.Equal(a.ran, b.ran) || slices.Equal(a.ran, c.ran) {
		t.Error("want the same inputs from the same seed, and others from another")
	}
}

func TestAColdEdgeIsCreditedToTheInputThatTookIt(t *testing.T) {
	// After so many quiet runs the cold counters are swept as seldom as they ever are.
	for offset := range 5 {
		r := newRig(1)
		r.run(2*Remembered*runsPerUnswept+offset, spells)
		var chosen []byte
		r.run(200, func(counters, input []byte) bool {
			if chosen == nil && len(input) > 4 {
				chosen = slices.Clone(input)
			}
			if chosen != nil && bytes.Equal(input, chosen) {
				counters[3000]++
			}
			return spells(counters, input)
		})
		if got := r.published[wire.Entry{Features: []edges.Feature{8 * 3000}}.Key()]; !bytes.Equal(got.Input, chosen) {
			t.Errorf("the edge of %q went to %q", chosen, got.Input)
		}
	}
}

func TestAFailingInputIsNeverKept(t *testing.T) {
	r := newRig(1)
	r.run(200_000, func(counters, input []byte) bool { return spells(counters, input) && string(input) != "gn" })
	if got := r.corpus(); slices.Contains(got, "gn") || !slices.Contains(got, "gnaw") {
		t.Errorf("the corpus is %q: want it to get past the failing input, without holding it", got)
	}
}

func TestGivenInputsRunFirstAndStayWhole(t *testing.T) {
	r := newRig(1)
	var begun uint32
	r.Try([][]byte{[]byte("gn, and more"), []byte("no new edge")}, &begun)
	r.run(3, spells) // The first runs twice, since it is first to touch its counters.
	if got := r.corpus(); begun != 2 || !slices.Equal(got, []string{"gn, and more"}) {
		t.Errorf("after %q, %d are begun and the corpus is %q", r.ran, begun, got)
	}
}

func TestAdoptedEntriesAreNotFoundAgain(t *testing.T) {
	first, second := newRig(1), newRig(2)
	first.run(200_000, spells)
	for _, e := range first.published {
		second.Adopt([]wire.Entry{e})
	}
	second.run(5000, spells)
	if got := second.corpus(); got != nil || !slices.Contains(second.ran, "gnaw") {
		t.Errorf("the second search found %q anew, or never visited the entries", got)
	}
}

// measures takes an edge for inputs of 64 KiB or more, once for each of their leading zeros.
func measures(counters, input []byte) bool {
	const length = 64 << 10
	if counters[0]++; len(input) >= length {
		counters[100] += byte(1 + len(input) - len(bytes.TrimLeft(input, "0")))
	}
	return true
}

func TestALongEntryCostsFewRuns(t *testing.T) {
	r := newRig(1)
	r.recheck.inputs = [][]byte{bytes.Repeat([]byte("x"), 64<<10)}
	for r.run(2, measures); len(r.trims) > 0 && len(r.ran) < 100; {
		r.run(1, measures)
	}
	if len(r.published) == 0 || len(r.ran) > 10 {
		t.Errorf("%d entries were trimmed in %d runs, want one in 10", len(r.published), len(r.ran))
	}
}

func TestALongMutantIsKeptOnlyForAnEdge(t *testing.T) {
	r := newRig(1)
	long := func(zeros int) []byte { return append(bytes.Repeat([]byte("0"), zeros), make([]byte, 64<<10)...) }
	r.recheck.inputs = [][]byte{long(0), long(1)}
	if r.run(3, measures); len(r.published) != 1 {
		t.Errorf("kept %d of two inputs that take the same edges, want one", len(r.published))
	}
	r.Try([][]byte{long(3)}, nil)
	if r.run(1, measures); len(r.published) != 2 {
		t.Error("a seed with a new count was not kept")
	}
}
