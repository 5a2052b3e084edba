package testrun

import (
	"regexp"

	"github.com/gnaw-fuzz/gnaw/internal/proc"
)

var (
	allocationFailed = regexp.MustCompile(`(?m)^(fatal error|runtime): .*(out of memory|cannot allocate memory)|ThreadSanitizer failed to allocate`)
	// Under cgo a thread's stack comes from the system, and so counts towards the limit.
	threadFailed = regexp.MustCompile(`(?m)^runtime/cgo: pthread_create failed: .*\nSIGABRT: `)
	// From Go 1.26, the collector writes to a new queue without checking that it was given the memory.
	collectorFailed = regexp.MustCompile(`(?m)^SIGSEGV: .*\nPC=.*\n\ngoroutine 0 .*\nruntime\.\(\*spanQueue\)\.tryDrain\(`)
)

// OutOfMemory reports whether an output says that the process ran out of memory. At the limit, Go's runtime in a few
// places dies of a signal instead of saying so.
func OutOfMemory(output string) bool {
	return allocationFailed.MatchString(output) ||
		proc.LimitsMemory && (threadFailed.MatchString(output) || collectorFailed.MatchString(output))
}
