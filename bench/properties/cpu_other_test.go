//go:build !unix

package properties

import "time"

var start = time.Now()

// cpuTime is the time on the clock where there is no getrusage.
func cpuTime() time.Duration { return time.Since(start) }
