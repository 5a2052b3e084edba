package proc

import "regexp"

var (
	// Under cgo a thread's stack comes from the system, and so counts towards the limit.
	noThread = regexp.MustCompile(`(?m)^runtime/cgo: pthread_create failed: .*\nSIGABRT: `)
	// From Go 1.26, the collector writes to a new queue without checking that it was given the memory.
	noQueue = regexp.MustCompile(`(?m)^SIGSEGV: .*\nPC=.*\n\ngoroutine 0 .*\nruntime\.\(\*spanQueue\)\.tryDrain\(`)
)

// Starved reports whether Go's runtime met the limit on memory in one of the places where it dies of a signal
// instead of saying so.
func (r Result) Starved() bool {
	return LimitsMemory && (noThread.MatchString(r.Output) || noQueue.MatchString(r.Output))
}
