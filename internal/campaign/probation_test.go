package campaign

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

func TestProbationEndsWhenAnInputPasses(t *testing.T) {
	var p probation
	for i, turn := range []struct {
		failed int
		stats  engine.Stats
		want   int
	}{
		{10, engine.Stats{Executions: 10}, 0},
		{5, engine.Stats{Executions: 20, Skips: 5, Corpus: 2}, 0},
		{1, engine.Stats{Executions: 22, Skips: 5, Corpus: 2}, 3},
		{9, engine.Stats{Executions: 22, Skips: 5, Corpus: 2}, 1},
	} {
		if got := p.release([]finding.Sighting{{Count: turn.failed}}, turn.stats); len(got) != turn.want {
			t.Errorf("turn %d released %d failures, want %d", i, len(got), turn.want)
		}
	}
}
