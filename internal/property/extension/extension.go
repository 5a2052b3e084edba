// Package extension is what package fuzz offers, beyond its public API, to the packages that are built on it.
package extension

import (
	"sync"
	"testing"
)

// Of returns the case that t, a *fuzz.T, is running. Package fuzz sets it.
var Of func(t testing.TB) Case

// Case is one case of a property.
type Case interface {
	// Locker must be held to use the case from any goroutine but the property's.
	sync.Locker
	// AddSecret keeps a text out of all that is printed or reported of this case. The placeholder stands in for it.
	AddSecret(text, placeholder string)
	// Hide returns text without the case's secrets.
	Hide(text string) string
	// Fail fails the case, and ends it.
	Fail(Failure)

	// Exchange notes that a request is being sent, which may be the value of a draw. A finding shows the
	// exchange in place of that draw. The two lines that describe it are asked for later, and the reply may be "".
	Exchange(request any, describe func() (request, reply string))
	// Progress returns how many steps of a state machine, and how many exchanges, the case has begun.
	Progress() (steps, exchanges int)
	// Expect counts one trial of an expectation, over all the cases of a run. A fuzzer's cases count for nothing,
	// and spend no time on met.
	Expect(e Expectation, met func() bool)
}

// An Expectation is what a run warns of, if too few of its trials met it.
type Expectation struct {
	Share   float64 // with 0, one trial is enough
	Warning string
}

// A Failure is told apart from others at the same line of the property by its cause and its stack.
// Shrinking keeps both.
type Failure struct {
	// Message is printed as it is, so that no secret can change the parts that the gnaw command reads.
	// Whatever else it holds must have been through [Case.Hide].
	Message string
	Cause   string
	Stack   []uintptr // of a panic in another goroutine, or nil
}
