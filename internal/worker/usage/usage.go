// Package usage reads what the running process has used. None of it depends on how busy the machine is.
package usage

import "runtime/metrics"

// A Gauge reads one of the runtime's amounts of memory, in bytes. It is not safe for concurrent use.
type Gauge [1]metrics.Sample

// Allocated returns a gauge of all that has ever been allocated on the heap.
func Allocated() *Gauge { return &Gauge{{Name: "/gc/heap/allocs:bytes"}} }

// Stacks returns a gauge of the goroutines' stacks.
func Stacks() *Gauge { return &Gauge{{Name: "/memory/classes/heap/stacks:bytes"}} }

// Read returns the amount.
func (g *Gauge) Read() int64 {
	metrics.Read(g[:])
	return int64(g[0].Value.Uint64())
}
