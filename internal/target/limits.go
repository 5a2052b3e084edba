package target

import (
	"errors"
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// LongestInput bounds max-len: a worker holds several copies of an input.
	LongestInput = 64 << 20
	// minMemory is what a test binary needs to start and hold a corpus.
	minMemory = 64 << 20
)

// Set sets the limit that a flag or a //gnaw: comment calls name.
func (l *Limits) Set(name, value string) error {
	switch name {
	case "timeout":
		d, err := time.ParseDuration(value)
		if err != nil || d <= 0 {
			return errors.New("want a positive duration, such as 10s")
		}
		l.Timeout = d
	case "memory":
		n, err := humanize.ParseBytes(value)
		if err != nil || n < minMemory || n > math.MaxInt64/16 {
			return errors.New("want a size of 64MiB or more, such as 2GiB")
		}
		l.Memory = int64(n)
	case "max-len":
		n, err := humanize.ParseBytes(value)
		if err != nil || n < 1 || n > LongestInput {
			return errors.New("want a size from 1 to 64MiB, such as 4096")
		}
		l.MaxLen = int(n)
	default:
		return errors.New("the settings are timeout, memory, max-len, detect and no-detect")
	}
	return nil
}
