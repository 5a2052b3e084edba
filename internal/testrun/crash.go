package testrun

import (
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

var (
	allocationFailed = regexp.MustCompile(`(?m)^(fatal error|runtime): .*(out of memory|cannot allocate memory)|ThreadSanitizer failed to allocate`)
	// Under cgo a thread's stack comes from the system, and so counts towards the limit.
	threadFailed = regexp.MustCompile(`(?m)^runtime/cgo: pthread_create failed: .*\nSIGABRT: `)
	// From Go 1.26, the collector writes to a new queue without checking that it was given the memory.
	collectorFailed = regexp.MustCompile(`(?m)^SIGSEGV: .*\nPC=.*\n\ngoroutine 0 .*\nruntime\.\(\*spanQueue\)\.tryDrain\(`)

	crashLine  = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	sentSignal = regexp.MustCompile(`signal: (killed|terminated|interrupt|hangup|quit)|(?m)^SIG[A-Z]+: .*\nPC=.* sigcode=0`)
)

// StopMark starts the line that the guard of a generated target prints before it ends the process, with status 0.
const StopMark = "gnaw's guard stopped an attempt to "

var stopLine = regexp.MustCompile(`(?m)^` + StopMark + `([\w ]+)$`)

// Stopped returns what the guard kept a process from doing, such as "delete a file", or "".
func Stopped(r proc.Result) string {
	if m := stopLine.FindStringSubmatch(r.Output); m != nil && r.Code == 0 {
		return m[1]
	}
	return ""
}

// OutOfMemory reports whether an output says that the process ran out of memory. At the limit, Go's runtime in a few
// places dies of a signal instead of saying so.
func OutOfMemory(output string) bool {
	return allocationFailed.MatchString(output) ||
		proc.LimitsMemory && (threadFailed.MatchString(output) || collectorFailed.MatchString(output))
}

// Deadlocked reports whether Go's runtime ended the process because every goroutine waits.
func Deadlocked(output string) bool { return strings.Contains(output, "all goroutines are asleep") }

// StackOverflowed reports whether Go's runtime ended the process because a goroutine's stack grew past its limit.
func StackOverflowed(output string) bool { return strings.Contains(output, "goroutine stack exceeds") }

// CrashLine returns the first line that reports a panic or a fatal error, or "".
func CrashLine(output string) string { return crashLine.FindString(output) }

// CaughtPanic returns the first line of a panic that a test recovered and logged, as a property does, or "".
func CaughtPanic(output string) string {
	for _, e := range ParseLog(output) {
		if line, _, _ := strings.Cut(e.Message, "\n"); strings.HasPrefix(line, "panic: ") {
			return line
		}
	}
	return ""
}

// MentionsSignal reports whether a test says that a signal ended its child, or Go that one was sent to the test.
func MentionsSignal(output string) bool { return sentSignal.MatchString(output) }
