//go:build !linux

package proc

import "os"

// LimitsMemory reports whether [Spec.Memory] is enforced on this system.
const LimitsMemory = false

func limitMemory(*os.Process, int64) {}

func isStopped(*os.Process) bool { return false }
