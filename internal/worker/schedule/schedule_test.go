package schedule

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

// A bug that needs three given switches among 60 steps has one chance in millions, unless each is kept as it is found.
func TestExplorerBuildsOnWhatIsNew(t *testing.T) {
	needed := Schedule{{7, 1}, {30, 1}, {52, 1}}
	e, best := NewExplorer(rand.New(rand.NewPCG(1, 1))), 0
	for runs := 0; best < len(needed); runs++ {
		s := e.Next()
		if runs == 50_000 || !slices.IsSortedFunc(s, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) }) {
			t.Fatalf("run %d has the schedule %v", runs, s)
		}
		made := 0
		for made < len(needed) && slices.Contains(s, needed[made]) {
			made++
		}
		e.Observe(Result{Steps: 60, IsNew: made > best}, false)
		best = max(best, made)
	}
}

func TestLocksTellWhoWaitsForWhom(t *testing.T) {
	l := newLocks()
	at := func(goroutine, line int) step { return step{goroutine, &place{"/src/a.go", line}} }
	for g, address := range map[int]uintptr{2: 0xa, 3: 0xb} {
		l.see("lock", address, at(g, 10))
		l.see("locked", address, at(g, 10))
	}
	if l.see("lock", 0xb, at(2, 12)); l.hasCycle() {
		t.Error("one goroutine that waits is a cycle")
	}
	l.see("lock", 0xa, at(3, 12))
	const want = "\n\tat a.go:12, goroutine 2 waits for the lock that goroutine 3 took at a.go:10" +
		"\n\tat a.go:12, goroutine 3 waits for the lock that goroutine 2 took at a.go:10"
	if !l.hasCycle() || l.String() != want {
		t.Errorf("hasCycle = %v with%s", l.hasCycle(), l)
	}
	if l.see("unlock", 0xa, at(4, 20)); l.hasCycle() {
		t.Error("the cycle outlasts an unlock")
	}
}
