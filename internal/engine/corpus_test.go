package engine

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var takesString = wire.Hello{Signature: arg.Signature{arg.String}}

func TestInputsThatDidNotRunAreHandedOutAgain(t *testing.T) {
	var c sharedCorpus
	c.open(Job{Seeds: filesOf("seed1", "seed2"), Corpus: filesOf("ccc", "a", "bb")}, takesString)
	for _, step := range []struct {
		try          string
		seeds, tried int
	}{
		{"seed1 seed2 a bb ccc", 2, 1},
		{"seed2 a bb ccc", 1, 2},
		{"bb ccc", 0, 0},
		{"bb ccc", 0, 2},
		{"", 0, 0},
	} {
		w := new(worker)
		turn := c.nextTurn(w, 0)
		// A turn that has inputs to try ends with them.
		if got := string(bytes.Join(turn.Try, []byte(" "))); got != step.try || turn.Seeds != step.seeds || int(turn.Inputs) != len(turn.Try) {
			t.Fatalf("got %q with %d seeds for %d inputs, want %q with %d seeds", got, turn.Seeds, turn.Inputs, step.try, step.seeds)
		}
		c.endTurn(w, turn, roundResult{tried: step.tried})
	}
}

func TestWorkersShareALargeCorpus(t *testing.T) {
	var job Job
	for i := range tryBatch + 10 {
		job.Corpus = append(job.Corpus, filesOf(fmt.Sprint(i))...)
	}
	var c sharedCorpus
	c.open(job, takesString)
	first := c.nextTurn(new(worker), 0)
	c.open(job, takesString) // The second worker says hello too.
	second := c.nextTurn(new(worker), 0)
	// A target with no seeds starts from the zero input.
	if len(first.Try) != 1+tryBatch || len(first.Try[0]) != 0 || len(second.Try) != 10 {
		t.Errorf("the workers get %d and %d inputs, starting with %q", len(first.Try), len(second.Try), first.Try[0])
	}
}

func TestInputsOfOtherTypesAreSkippedWithAWarning(t *testing.T) {
	unfit := corpus.File{Path: "number", Entry: corpus.Entry{corpus.ValueOf(1)}}
	var warned []string
	var c sharedCorpus
	c.open(Job{
		Seeds: append(filesOf("seed"), unfit), Corpus: append(filesOf("stored"), unfit, unfit),
		Warn: func(text string) { warned = append(warned, text) },
	}, takesString)
	if got := fmt.Sprintf("%s", c.nextTurn(new(worker), 0).Try); got != "[seed stored]" {
		t.Errorf("the inputs are %s", got)
	}
	if len(warned) != 2 || !strings.HasPrefix(warned[0], "skipping number:") || !strings.HasPrefix(warned[1], "skipping 2 stored inputs") {
		t.Errorf("warned %q", warned)
	}
}

func TestWorkersAdoptTheShortestEntriesOfOthers(t *testing.T) {
	var c sharedCorpus
	c.open(Job{}, takesString)
	find := func(w *worker, input string, feature edges.Feature) {
		c.endTurn(w, wire.Turn{}, roundResult{found: []wire.Entry{{Input: []byte(input), Features: []edges.Feature{feature}}}})
	}
	wantAdopted := func(w *worker, want ...string) {
		t.Helper()
		var got []string
		for _, e := range c.nextTurn(w, 0).Adopt {
			got = append(got, string(e.Input))
		}
		if !slices.Equal(got, want) {
			t.Errorf("adopts %q, want %q", got, want)
		}
	}
	a, b := new(worker), new(worker)
	find(a, "long", 8)
	find(a, "twice", 9) // another count of the same edge
	wantAdopted(a)
	wantAdopted(b, "long", "twice")
	find(b, "longer", 8)
	find(b, "l", 8)
	wantAdopted(a, "l")
	wantAdopted(b)
	wantAdopted(new(worker), "twice", "l")
	if got := textsOf(c.corpus()); !slices.Equal(got, []string{"l", "twice"}) || len(c.edges) != 1 {
		t.Errorf("the corpus is %q, with %d edges", got, len(c.edges))
	}
}
