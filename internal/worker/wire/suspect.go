package wire

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// A Sign is a way in which an input that passes can be wrong, or cost too much. Signs combine as bits.
type Sign uint8

// The signs.
const (
	Time       Sign = 1 << iota // it grows faster than a pattern's repeats
	Stack                       // it keeps growing with them
	Allocation                  // a small input allocates much
	Goroutines                  // an input leaves more than there were
	Escape                      // its text gets into a path, a command or a statement
	Overflow                    // its arithmetic wraps

	// AtSinks are the signs that package sink shows.
	AtSinks = Escape | Overflow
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
	Signs    Sign
	Input    []byte
	Repeat   *arg.Repeat // for the Pumped signs
	Path     Path
	Schedule *Schedule // if it had one that matters
}

// A Path is the sorted edges that a suspect takes, or that its pattern loops over.
type Path []int

// Likeness returns how like the most similar of some others a path is, from 0 to 1. Suspects that are much alike most
// often show one bug.
func (p Path) Likeness(others []Path) (most float64) {
	for _, other := range others {
		shared := 0
		for _, edge := range p {
			if _, found := slices.BinarySearch(other, edge); found {
				shared++
			}
		}
		most = max(most, float64(shared)/float64(max(1, len(p)+len(other)-shared)))
	}
	return most
}
