// Package usage reads what the running process has used. None of it depends on how busy the machine is.
package usage

import "runtime/metrics"

// A Gauge reads one of the runtime's amounts. It is not safe for concurrent use.
type Gauge [1]metrics.Sample

// Allocated returns a gauge of the bytes that have ever been allocated on the heap.
func Allocated() *Gauge { return &Gauge{{Name: "/gc/heap/allocs:bytes"}} }

// Stacks returns a gauge of the bytes of the goroutines' stacks.
func Stacks() *Gauge { return &Gauge{{Name: "/memory/classes/heap/stacks:bytes"}} }

// Started returns a gauge of the goroutines that have ever been started, which is zero before Go 1.26.
func Started() *Gauge { return &Gauge{{Name: "/sched/goroutines-created:goroutines"}} }

// Read returns the amount.
func (g *Gauge) Read() int64 {
	if metrics.Read(g[:]); g[0].Value.Kind() == metrics.KindBad {
		return 0
	}
	return int64(g[0].Value.Uint64())
}
