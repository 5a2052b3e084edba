package worker

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/search"
	"github.com/gnaw-fuzz/gnaw/internal/worker/usage"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// closeLooks is how many runs are looked at one by one, at the start and after a batch has shown a sign.
	closeLooks = 64 * search.Remembered
	// goroutineSize is several times what a goroutine that waits holds on to.
	goroutineSize = 32 << 10
)

// A watch notices the inputs that show a sign, such as allocating much. Looking takes as long as a quick input
// does, so it looks at a batch of runs, and only if that shows a sign at each of them again.
type watch struct {
	signs          wire.Sign
	mostGoroutines int
	sinks          *sinks

	due     uint64 // the count of executions at the next look
	closely int    // looks left that are at one run each

	// As of the last look.
	heap       *usage.Gauge
	allocated  int64
	goroutines int

	shown    map[wire.Sign]uint   // by how many runs
	reported map[signAndEdge]bool // the edges that the suspects took
	counters []byte
}

type signAndEdge struct {
	sign wire.Sign
	edge int
}

func newWatch(start wire.Start, input *[]byte) watch {
	w := watch{
		signs: start.Signs, sinks: newSinks(start.Signs, input), mostGoroutines: math.MaxInt, closely: closeLooks, heap: usage.Allocated(),
		shown: map[wire.Sign]uint{}, reported: map[signAndEdge]bool{},
	}
	if start.Memory > 0 {
		w.mostGoroutines = runtime.NumGoroutine() + int(start.Memory/goroutineSize)
	}
	return w
}

// isCrowded reports whether goroutines are about to use up the memory, for which no single input would be to blame.
func (w *watch) isCrowded() bool { return w.goroutines > w.mostGoroutines }

// newSigns returns the signs that the runs since its last call have shown.
func (w *watch) newSigns() wire.Sign {
	signs := w.sinks.take()
	if w.signs&wire.Allocation != 0 {
		before := w.allocated
		if w.allocated = w.heap.Read(); w.allocated-before >= wire.LargeAllocation {
			signs |= wire.Allocation
		}
	}
	before := w.goroutines
	if runtime.NumGoroutine() > before {
		runtime.Gosched() // Most are about to end.
	}
	if w.goroutines = runtime.NumGoroutine(); w.goroutines > before {
		signs |= wire.Goroutines
	}
	return signs & w.signs
}

// overlook runs f, and keeps what that allocates and starts from showing as a sign.
func (w *watch) overlook(f func()) {
	allocated, goroutines := w.heap.Read(), runtime.NumGoroutine()
	f()
	w.sinks.take()
	w.allocated += w.heap.Read() - allocated
	w.goroutines += runtime.NumGoroutine() - goroutines
}

// look is called between runs, when one is due.
func (w *worker) look() {
	watch := &w.watch
	switch signs := watch.newSigns(); {
	case w.shared.Executions == 0: // That was the set-up.
	case watch.closely > 0:
		watch.closely--
		w.suspect(signs)
	case signs != 0:
		watch.closely = closeLooks
		w.search.RunAgain(search.Remembered)
	}
	if watch.due = w.shared.Executions + 1; watch.closely == 0 {
		watch.due = w.shared.Executions + search.Remembered
	}
	if watch.isCrowded() {
		w.shared.Stop.Store(true)
	}
}

// suspect tells gnaw of the last input, unless many like it have shown the same signs.
func (w *worker) suspect(signs wire.Sign) {
	if len(w.input) > wire.SmallInput+w.caller.signature.Overhead() {
		signs &^= wire.Allocation
	}
	for _, sign := range [...]wire.Sign{wire.Allocation, wire.Goroutines, wire.Escape, wire.Overflow} {
		if signs&sign == 0 {
			continue
		}
		if path := w.path(); w.watch.isNews(sign, path) {
			w.edges.Uncounted(func() {
				slices.Sort(path)
				suspect := wire.Suspect{Signs: sign, Input: w.input, Path: path}
				if sign == wire.Goroutines {
					suspect.Schedule = w.lastSchedule()
				}
				w.send(wire.Event{Suspected: &suspect})
			})
		}
	}
}

// path returns the edges that the last input took, in any order.
func (w *worker) path() (path wire.Path) {
	w.watch.counters = w.edges.Snapshot(w.watch.counters[:0])
	for i, n := range w.watch.counters {
		if n > 0 {
			path = append(path, w.edges.EdgeAt(i))
		}
	}
	return path
}

// isNews reports whether a path has an edge that no suspect with its sign took. Now and then any is news, since those
// suspects may have been false.
func (w *watch) isNews(sign wire.Sign, path wire.Path) bool {
	w.shown[sign]++
	known := len(w.reported)
	for _, edge := range path {
		w.reported[signAndEdge{sign, edge}] = true
	}
	return len(w.reported) > known || bits.OnesCount(w.shown[sign]) == 1
}
