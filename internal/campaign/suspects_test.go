package campaign

import (
	"slices"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

func TestTheLeastFamiliarSuspectIsMeasuredFirst(t *testing.T) {
	var s suspects
	for i, path := range []wire.Path{{7, 8, 9}, {1, 2, 5}, {1, 2, 3, 4}, {1, 2, 3}} {
		s.add([]engine.Suspect{{Sighting: finding.Sighting{Count: i}, Path: path}})
	}
	var order []int
	for next, ok := s.next(0); ok; next, ok = s.next(0) {
		order, s.busy = append(order, next.Count), false
	}
	if want := []int{3, 0, 1, 2}; !slices.Equal(order, want) {
		t.Errorf("the order is %v, want %v", order, want)
	}
}

func TestSuspectsWaitOnceTheyHaveWastedTheirTime(t *testing.T) {
	s := suspects{wasted: firstAllowance + time.Second}
	s.add(make([]engine.Suspect, 1))
	if _, ok := s.next(allowanceDivisor * time.Second / 2); ok {
		t.Error("one was measured before the target had earned the time")
	}
	if _, ok := s.next(allowanceDivisor * time.Second); !ok {
		t.Error("none was measured afterwards")
	}
}
