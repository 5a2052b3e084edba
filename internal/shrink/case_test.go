package shrink

import (
	"context"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/choice"
)

// pair shrinks two integers for as long as fails holds, and counts the calls.
func pair(ctx context.Context, a, b int64, fails func(a, b int64) bool) (result [2]int64, calls int) {
	var s choice.Source
	run := func(script choice.Script) (choice.Case, bool) {
		calls++
		s.Replay(script)
		bound := uint64(1 << 40)
		a, b := s.Int(-bound, bound, true), s.Int(-bound, bound, true)
		return s.Case(), fails(int64(a), int64(b))
	}
	start, _ := run(choice.Script{Choices: []choice.Choice{{N: uint64(a)}, {N: uint64(b)}}})
	best := Case(ctx, start.Clone(), Property{Run: run, Improved: func(choice.Case) {}})
	return [2]int64{int64(best.Choices[0].N), int64(best.Choices[1].N)}, calls
}

func TestBalancedIntegersDoNotCrawl(t *testing.T) {
	got, calls := pair(t.Context(), 50_000, -50_000, func(a, b int64) bool { return a >= 10 && a+b >= -1 && a+b <= 1 })
	if got != [2]int64{10, -9} || calls > 400 {
		t.Errorf("got %v after %d calls, want [10 -9] within 400", got, calls)
	}
}

func TestCaseStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, calls := pair(ctx, 7, 9, func(a, _ int64) bool {
		if a == 0 {
			cancel()
		}
		return true
	})
	if cancel(); got[0] != 0 || calls != 2 {
		t.Errorf("got %v after %d calls, want the first candidate", got, calls)
	}
}
