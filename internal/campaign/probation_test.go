package campaign

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

func TestProbationEndsWhenAnInputPasses(t *testing.T) {
	var p probation
	for i, turn := range []struct {
		stats engine.Stats
		want  int
	}{
		{engine.Stats{Executions: 10, Failed: 10}, 0},
		// Another worker's failures are in the totals before its turn is over.
		{engine.Stats{Executions: 900, Skips: 5, Failed: 895, Corpus: 2}, 0},
		{engine.Stats{Executions: 902, Skips: 5, Failed: 896, Corpus: 2}, 3},
		{engine.Stats{Executions: 902, Skips: 5, Failed: 896, Corpus: 2}, 1},
	} {
		if got := p.release([]finding.Sighting{{Count: 1}}, turn.stats); len(got) != turn.want {
			t.Errorf("turn %d released %d failures, want %d", i, len(got), turn.want)
		}
	}
}
