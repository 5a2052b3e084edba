// Package detect gives a test's failure a kind, a place, a title and an identity.
//
// All that gnaw knows about one kind is in its [Detector], which has a file of its own. No other code names a kind.
package detect

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// detectors are asked in this order, and the first that recognizes a failure describes it; exit recognizes any. Those
// after it assess inputs that pass.
var detectors = []*Detector{changed, race, hang, deadlock, fatal, stackOverflow, panics, assertion, memory, exit, slow, allocation, leak, escapes, overflows}

// A Kind is a way to fail. It is stored data.
type Kind string

// byHarm starts with what an attacker can use and what ends a process, and ends with what only wears one down.
var byHarm = []Kind{"escape", "fatal", "memory", "exit", "panic", "hang", "race", "overflow", "assertion", "changed", "slow", "leak"}

// Compare orders kinds by their likely harm, the worst first.
func (k Kind) Compare(other Kind) int { return slices.Index(byHarm, k) - slices.Index(byHarm, other) }

// A Detector describes one kind of failure. It has either recognize or assess, and its other functions may be nil.
type Detector struct {
	Kind Kind
	// class tells its failures from those of an earlier detector with the same kind.
	class string
	// Description is a sentence about any failure of the kind, without its full stop. The kind's first detector has it.
	Description string
	// Sign is what makes a worker suspect an input of such a failure. Only a kind that has one can be turned off.
	Sign wire.Sign
	// OptIn is set if a worker looks for the sign only when asked to.
	OptIn bool
	// Follows is the sign of inputs that, one after another, make a worker fail in this way though each passes alone.
	Follows wire.Sign

	// recognize returns the place and the words of a failure that is of this kind, and otherwise nil.
	recognize func(*evidence) *diagnosis
	// assess does the same for what the meter read of an input with that sign. It may add to the cost.
	assess func(*evidence, Measurement) *diagnosis
	// covers reports whether another failure, of any kind, is the same bug as one of this detector's.
	covers func(f, other Failure) bool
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
	// Exhausts is set if the failure is passing a limit, which any code does on an input that is long enough.
	Exhausts bool
	// WholeOutput is set if the start of the output says as much as its end.
	WholeOutput bool

	Test Test
}

// A Test says what a promoted test needs to show a kind of failure.
type Test struct {
	// NeedsGnaw, if not "", says why no test can show it. Harmful keeps its input out of every corpus too.
	NeedsGnaw string
	Harmful   bool

	Flags []string // for `go test`
	// Guard returns code that goes before the input. It may name the [TestImports], and must compile with Go 1.18.
	Guard func(Scope) string
	// Parent returns such code for the test's start, which runs the rest in child processes and judges them.
	Parent func(Scope) string
	// NeedsChild reports whether a failure that has been fixed would have ended the test's process.
	NeedsChild func(Failure) bool
	// Shows reports whether a failing test's output shows the failure. Without it, any does.
	Shows func(output string, f Failure) bool
}

// TestImports are the packages that the code for a promoted test may name.
var TestImports = []string{"flag", "os", "os/exec", "runtime", "runtime/debug", "strconv", "strings", "time"}

// A Scope is the place in a promoted test where its guard goes.
type Scope struct {
	T, TB    string                   // the names of its *testing.T, and of the testing.TB to log to
	Variable func(name string) string // returns a name for a new variable that hides nothing
	Limits   target.Limits
	InChild  bool // the test runs in a process of its own
	Property bool // it runs a property, which reports panics by itself

	Cost    *Cost
	Repeats int // of the input's pattern, or 0

	// These are for a Parent.
	Command         string // declares cmd, which runs the test again
	RepeatsVariable string // which the input takes its count from
}

// Detector returns the kind's first detector. That of a kind which a later gnaw has stored is empty.
func (k Kind) Detector() *Detector {
	if i := slices.IndexFunc(detectors, func(d *Detector) bool { return d.Kind == k }); i >= 0 {
		return detectors[i]
	}
	return &Detector{Kind: k}
}

// NeedsMeter reports whether its failures are those of inputs that pass their tests.
func (d *Detector) NeedsMeter() bool { return d.assess != nil }
