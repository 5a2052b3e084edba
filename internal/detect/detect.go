// Package detect gives a test's failure a kind, a place, a title and an identity.
//
// All that gnaw knows about one kind is in its [Detector], which has a file of its own. No other code names a kind.
package detect

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// detectors are asked in this order, and the first that recognizes a failure describes it. The last recognizes any.
var detectors = []*Detector{race, hang, fatal, panics, assertion, memory, exit}

// A Kind is a way to fail. It is stored data.
type Kind string

// A Detector describes one kind of failure. Its functions may be nil, except recognize.
type Detector struct {
	Kind Kind
	// Description is a sentence about any failure of the kind, without its full stop.
	Description string

	// recognize returns the place and the words of a failure that is of this kind, and otherwise nil.
	recognize func(*evidence) *diagnosis
	// sameUnplaced reports whether two failures are one bug, where either has no frames. Without it, all such are.
	sameUnplaced func(a, b Failure) bool
	// symptom returns what the failure shares with others that probably have its cause.
	symptom func(Failure) string
	// intended reports whether a failure is what the code's author meant, given the function that a generated target
	// called. Without it, none is.
	intended func(*diagnosis, api) bool

	// EndsProcess is set if no test survives the failure. Its frames may then be missing, and it gets no corpus entry.
	EndsProcess bool
	// Recoverable is set if the failure can happen again in the same process, so that a property can shrink it there.
	Recoverable bool
	// Slow is set if each run that fails takes the whole timeout.
	Slow bool
	// WholeOutput is set if the start of the output says as much as its end.
	WholeOutput bool

	Test Test
}

// A Test says what a promoted test needs to show a kind of failure.
type Test struct {
	Flags []string // for `go test`
	// Guard returns code that goes before the input. It may name packages runtime and runtime/debug and time, and must
	// compile with Go 1.18.
	Guard func(Scope) string
	// NeedsChild reports whether a failure that has been fixed would have ended the test's process.
	NeedsChild func(Failure) bool
	// Shows reports whether a failing test's output shows the failure. Without it, any does.
	Shows func(output string, f Failure) bool
}

// A Scope is the place in a promoted test where its guard goes.
type Scope struct {
	T, TB    string                   // the names of its *testing.T, and of the testing.TB to log to
	Variable func(name string) string // returns a name for a new variable that hides nothing
	Limits   target.Limits
	InChild  bool // the test runs in a process of its own
	Property bool // it runs a property, which reports panics by itself
}

// Detector returns the kind's detector. That of a kind which a later gnaw has stored is empty.
func (k Kind) Detector() *Detector {
	if i := slices.IndexFunc(detectors, func(d *Detector) bool { return d.Kind == k }); i >= 0 {
		return detectors[i]
	}
	return &Detector{Kind: k}
}
