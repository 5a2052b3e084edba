//go:build unix

package properties

import (
	"syscall"
	"time"
)

// cpuTime includes the garbage collector's threads, and leaves out the machine's other work.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
