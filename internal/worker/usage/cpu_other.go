//go:build !unix

package usage

import "time"

// CPU is never called here, since gnaw's engine needs Unix.
func CPU() time.Duration { panic("no CPU time on this system") }
