package edges

import (
	"slices"
	"testing"
)

func TestColdCountsWaitForASweep(t *testing.T) {
	// The length is no multiple of a block, so the last counter lies in the overlapping one.
	for _, edge := range []int{0, 31, 32, 500, 1002} {
		counters := make([]byte, 1003)
		m := New(counters)
		counters[edge] = 5
		m.Clear()
		if m.IsNew() || counters[edge] != 5 {
			t.Fatalf("edge %d: a cold counter was read or cleared", edge)
		}
		if !m.Sweep() || m.Sweep() {
			t.Fatalf("edge %d: want one sweep to find it, and the next not", edge)
		}
		// 5 is bits 0 and 2.
		if got, want := m.Unseen(), []Feature{Feature(8 * edge), Feature(8*edge + 2)}; !slices.Equal(got, want) {
			t.Errorf("edge %d: Unseen() = %v, want %v", edge, got, want)
		}
		if m.Clear(); counters[edge] != 0 {
			t.Errorf("edge %d: a hot counter was not cleared", edge)
		}
	}
}

func TestACountIsNewWhenItSetsANewBit(t *testing.T) {
	counters := make([]byte, 64)
	m := New(counters)
	for _, step := range []struct {
		count    byte
		isNew    bool
		newEdges int
	}{{1, true, 1}, {1, false, 0}, {2, true, 0}, {3, false, 0}, {4, true, 0}, {7, false, 0}, {200, true, 0}} {
		counters[40] = step.count
		m.Sweep()
		if got := m.IsNew(); got != step.isNew {
			t.Errorf("count %d: IsNew() = %v", step.count, got)
		}
		if got := m.See(m.Unseen()); got != step.newEdges {
			t.Errorf("count %d: See() = %d new edges, want %d", step.count, got, step.newEdges)
		}
	}
}

func TestAdoptedFeaturesCanBeCheckedAtOnce(t *testing.T) {
	counters := make([]byte, 256)
	m := New(counters)
	features := []Feature{8*100 + 1}
	m.See(features)
	counters[100] = 2
	if m.IsNew() || !m.HasAll(features) {
		t.Error("a run with just the adopted feature is new, or lacks it")
	}
	if m.Clear(); m.HasAll(features) {
		t.Error("the feature outlived its run")
	}
}

func TestUncountedLeavesNoTrace(t *testing.T) {
	counters := make([]byte, 64)
	m := New(counters)
	counters[1] = 1
	m.Uncounted(func() { counters[1], counters[50] = 9, 9 })
	if counters[1] != 1 || counters[50] != 0 {
		t.Errorf("the counters are %d and %d, want 1 and 0", counters[1], counters[50])
	}
}
