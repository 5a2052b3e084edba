//go:build unix

package usage

import (
	"syscall"
	"time"
)

// CPU returns the time for which the process has run, on all its threads.
func CPU() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // Only a bad argument fails.
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
