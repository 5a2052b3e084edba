package shrink

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// pair shrinks two integers for as long as fails holds. It returns each improvement, and counts the calls.
func pair(ctx context.Context, t *testing.T, a, b int64, fails func(a, b int64) bool) (improvements []string, calls int) {
	t.Helper()
	g := times(2, integer(-1<<40, 1<<40))
	text := func(c choice.Case) string {
		_, text := g.replay(choice.Script{Choices: c.Choices})
		return text
	}
	last, _ := g.replay(script(fmt.Sprint(a, b)))
	best := Case(ctx, last, Property{
		Run: func(s choice.Script) (choice.Case, bool) {
			calls++
			made, _ := g.replay(s)
			return made, fails(int64(made.Choices[0].N), int64(made.Choices[1].N))
		},
		Improved: func(c choice.Case) {
			if choice.Compare(c.Choices, last.Choices) >= 0 {
				t.Errorf("%s is no improvement on %s", text(c), text(last))
			}
			last, improvements = c, append(improvements, text(c))
		},
	})
	if text(best) != text(last) {
		t.Errorf("the result is %s, but the last improvement was %s", text(best), text(last))
	}
	return improvements, calls
}

func TestBalancedIntegersDoNotCrawl(t *testing.T) {
	got, calls := pair(t.Context(), t, 50_000, -50_000, func(a, b int64) bool { return a >= 10 && a+b >= -1 && a+b <= 1 })
	if !slices.Contains(got, "10,-9") || calls > 400 {
		t.Errorf("got %v after %d calls, want to reach 10,-9 within 400", got, calls)
	}
}

func TestLastResortsAreFollowedUp(t *testing.T) {
	// Only the search for periods lowers a, and only then can b fall.
	got, _ := pair(t.Context(), t, 911, 7, func(a, b int64) bool { return a%100 == 11 && (b == 7 || a == 11 && b > 0) })
	if want := []string{"811,7", "11,7"}; len(got) < 3 || !slices.Equal(got[:2], want) || got[len(got)-1] != "11,1" {
		t.Errorf("got %v, want %v and at last 11,1", got, want)
	}
}

func TestCaseStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, calls := pair(ctx, t, 7, 9, func(_, _ int64) bool {
		cancel()
		return true
	})
	if !slices.Equal(got, []string{"0,2"}) || calls != 1 {
		t.Errorf("got %v after %d calls, want only the first candidate", got, calls)
	}
}

func TestOnlyASimplerCaseReplacesTheBest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := digit.shrinker(ctx, "5", func(string) bool { return true })
	for _, step := range []struct {
		script string
		isBest bool
		steps  int
	}{{"7", false, 0}, {"5", true, 0}, {"3", true, 1}, {"5", false, 1}} {
		if got := s.try(script(step.script)); got != step.isBest || s.steps != step.steps {
			t.Errorf("%s: got %t after %d steps, want %t after %d", step.script, got, s.steps, step.isBest, step.steps)
		}
	}
	if cancel(); s.try(script("0")) {
		t.Error("a script ran after the context had ended")
	}
}
