// Package wire is what gnaw and a worker say to each other: messages in gob over two pipes, and a [Shared] in memory
// that both share. Both ends are built from the same source, so none of it is versioned.
//
// The worker says Hello and reads a [Start]. Then, for each [Turn] that it reads, it sends any number of Found,
// Failed and Suspected events, and a Paused.
package wire

import (
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
)

// The descriptors that a worker inherits.
const (
	OrdersFD = 3 + iota
	EventsFD
	SharedFD
)

// TestFlags returns the flags with which a test binary hands the named target to package worker, and runs nothing else.
// Package testing insists on a cache directory, and leaves it empty.
func TestFlags(name, cacheDir string) []string {
	return []string{"-test.run=^$", "-test.fuzz=^" + name + "$", "-test.fuzzworker", "-test.fuzzcachedir=" + cacheDir}
}

// Start sets up a worker's search.
type Start struct {
	Seed      uint64
	GOROOT    string
	MaxLen    int     // of the strings and slices of an input together
	Memory    int64   // the limit that the collector should stay below; 0 means none
	MaxStack  int     // 0 leaves Go's own limit
	Signs     Sign    // to look for
	Schedules bool    // to choose the order of goroutines too
	Changed   []Lines // which the search should keep to
	Dictionary
	Secrets []string // that no comparison may bring into an input
}

// Lines are those of a file from First to Last.
type Lines struct {
	File        string
	First, Last int
}

// A Dictionary holds values that the target is likely to give a meaning.
type Dictionary struct {
	Tokens   [][]byte
	Keys     [][]byte // the tokens that name a field
	Integers []uint64
	Floats   []float64
}

// A Turn tells a worker to fuzz until [Shared] has Stop set.
type Turn struct {
	Adopt []Entry  // what other workers found since this one's last turn
	Try   [][]byte // inputs to run first, as they are
	// Seeds is how many of Try must run even when Stop is set.
	Seeds int
	// Inputs ends the turn after so many; 0 means no limit.
	Inputs uint64
	// Pump is for how long to try repeated patterns first. Those runs do not count as inputs.
	Pump time.Duration
	// Messages come once, after some worker has asked for them.
	Messages *Messages
}

// Messages are the string literals of the target's source, by which package cause tells its failures apart.
type Messages struct{ List []cause.Message }

// An Entry is an input worth keeping. It carries the features that it was first to reach, so a worker can take over
// a whole corpus without running it. A later entry with the same features replaces it.
type Entry struct {
	Input    []byte
	Features []edges.Feature
}

// Key identifies the entry's features.
func (e Entry) Key() uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a's
	key := uint64(offset)
	for _, f := range e.Features {
		key = (key ^ uint64(f)) * prime
	}
	return key
}

// An Event is a message from a worker. Exactly one field is set.
type Event struct {
	Hello     *Hello
	Found     *Entry
	Failed    *Failure
	Suspected *Suspect
	Paused    *Paused
}

// Hello says that the target's set-up has called f.Fuzz.
type Hello struct {
	Signature arg.Signature
	Seeds     [][]byte // from f.Add
	Problem   string   // why the target cannot run, if it cannot
}

// A Failure is an input that failed without ending the worker, in a place where none had before.
type Failure struct {
	Input    []byte
	Repeat   *arg.Repeat // if it was that input's long form that failed
	Schedule *Schedule   // if it started goroutines under one
	Output   string
	// NeedsMessages is set if the worker could not tell its cause.
	NeedsMessages bool
}

// A Schedule is in a struct since gob takes an empty slice for none.
type Schedule struct{ Switches schedule.Schedule }

// Paused ends a turn.
type Paused struct {
	// Repeats says, for each Failure that the worker has ever sent, how many more inputs failed there in this turn.
	Repeats []int
	// Pumped is for how long it tried repeated patterns.
	Pumped time.Duration
	// Crowded asks for a new worker, because inputs have left this one with too many goroutines.
	Crowded bool
	// Concurrent is whether its inputs have started goroutines.
	Concurrent bool
}
