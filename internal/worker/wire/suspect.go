package wire

import "github.com/gnaw-fuzz/gnaw/internal/worker/arg"

// A Sign is a way in which an input that passes can cost too much. Signs combine as bits.
type Sign uint8

// The signs.
const (
	Time       Sign = 1 << iota // it grows faster than a pattern's repeats
	Stack                       // it keeps growing with them
	Allocation                  // a small input allocates much
	Goroutines                  // an input leaves more than there were

	// Pumped are the signs that only a repeated pattern shows.
	Pumped = Time | Stack
)

// An input of at most SmallInput bytes must not allocate LargeAllocation at once.
const (
	SmallInput      = 1 << 10
	LargeAllocation = 64 << 20
)

// A Suspect is an input that showed signs in a worker. Only measuring it in a fresh process can make it a finding.
type Suspect struct {
	Signs  Sign
	Input  []byte
	Repeat *arg.Repeat // for the Pumped signs
}
