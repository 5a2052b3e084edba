package fuzz_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// tickets is the property that each call of the function which open returns gives the next number.
func tickets(open func() (take func() int64)) func(*fuzz.T) {
	return func(t *fuzz.T) {
		take := open()
		var last int64
		fuzz.Machine{
			Commands: []fuzz.Command{{Name: "take", Call: func(*fuzz.T) fuzz.Call {
				return fuzz.Both(take, func() int64 { last++; return last })
			}}},
			MaxSteps:   2,
			Goroutines: 2,
			Save:       func() func() { saved := last; return func() { last = saved } },
		}.Run(t)
	}
}

// loadThenStore gives two callers one number.
func loadThenStore() func() int64 {
	var last atomic.Int64
	return func() int64 {
		next := last.Load() + 1
		time.Sleep(time.Nanosecond)
		last.Store(next)
		return next
	}
}

// checkOnFakeClock makes each sleep a certain switch to another goroutine.
func checkOnFakeClock(t *testing.T, property func(*fuzz.T), options ...fuzz.Option) (r *result) {
	synctest.Test(t, func(*testing.T) { r = check(property, options...) })
	return r
}

func on(goroutine int) fuzz.Drawn { return fuzz.Step("take", fuzz.Value("goroutine", goroutine)) }

func TestLinearizableCallsPass(t *testing.T) {
	check(tickets(func() func() int64 {
		var last atomic.Int64
		return func() int64 { return last.Add(1) }
	})).want(t, false, "passed 100 cases")
}

func TestLostUpdateShrinksToTwoCalls(t *testing.T) {
	r := checkOnFakeClock(t, tickets(loadThenStore))
	r.want(t, true, "no order of the calls", "step 1, take on goroutine", "gave int64(1)", "step 2, take on goroutine", "gave int64(1)")
	if got := r.draws(); got != "step 1 = take(goroutine: 1); step 2 = take(goroutine: 2)" {
		t.Errorf("it ends at %s", got)
	}
}

func TestConcurrentStepsAsExample(t *testing.T) {
	run := func(steps ...fuzz.Drawn) *result {
		return checkOnFakeClock(t, tickets(loadThenStore), fuzz.Example(steps...), fuzz.Cases(0))
	}
	run(fuzz.Step("take"), on(2), on(2)).want(t, false)
	run(fuzz.Step("take"), on(1), on(2)).want(t, true, "gave int64(2)", "gave int64(2)")
}

// Some order gives the results 2 and 1, but not one in which the call that had ended comes first.
func TestOrderOfRealTimeCounts(t *testing.T) {
	backwards := func() func() int64 {
		next := int64(3)
		return func() int64 { next--; return next }
	}
	check(tickets(backwards), fuzz.Example(on(1), on(1)), fuzz.Cases(0)).want(t, true, "no order of the calls")
}

// Both orders of two writes give the same results, and only one gives the state that is observed.
func TestObserveChoosesAmongOrders(t *testing.T) {
	register := func(t *fuzz.T) {
		var system atomic.Int64
		var model int64
		fuzz.Machine{
			Commands: []fuzz.Command{{Name: "write", Call: func(t *fuzz.T) fuzz.Call {
				n := fuzz.Int[int64](1, 9).Draw(t, "n")
				return fuzz.Both(
					func() bool { time.Sleep(time.Duration(n)); system.Store(n); return true },
					func() bool { model = n; return true })
			}}},
			Observe:    func(t *fuzz.T) { fuzz.Equal(t, system.Load(), model) },
			Goroutines: 3,
			Save:       func() func() { saved := model; return func() { model = saved } },
		}.Run(t)
	}
	checkOnFakeClock(t, register).want(t, false)
}

func TestPanicOfAConcurrentCall(t *testing.T) {
	jammed := func() func() int64 { return sync.OnceValue(func() int64 { panic("jammed") }) }
	check(tickets(jammed), fuzz.Example(on(1)), fuzz.Cases(0)).want(t, true, "panic: jammed")
}

func TestGoroutinesNeedSave(t *testing.T) {
	check(func(t *fuzz.T) {
		fuzz.Machine{Commands: []fuzz.Command{{Name: "wait", Run: func(*fuzz.T) {}}}, Goroutines: 2}.Run(t)
	}).want(t, true, "needs Save, and a command with a Call")
}
