// Package compare runs two revisions of a function on one input, inside the test binary of `gnaw diff`.
//
// It is compiled into the user's module, so it imports only the standard library.
package compare

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Mark starts the line of a test's output that holds a [Difference], as JSON.
const Mark = "gnaw found a difference: "

// A Difference is one thing that a caller can see, and that two revisions do otherwise. It is stored data.
type Difference struct {
	// Expr is a Go expression over the call's variables, and Setup the statements that it needs first.
	// It is empty if only one revision panics.
	Expr   string   `json:"expr,omitempty"`
	Setup  []string `json:"setup,omitempty"`
	Before Side     `json:"before"`
	After  Side     `json:"after"`
	// Causes names the changed declarations that the old revision ran into.
	Causes []string `json:"causes"`
}

// A Side is what one revision gives.
type Side struct {
	Value string `json:"value"`          // of Expr, or of whether it panics, as a Go literal
	Note  string `json:"note,omitempty"` // such as an error's text
}

// A Function is what the two revisions share.
type Function struct {
	Name string
	// Accessors are the methods that show a value's state, by its type's name. Fields that are not exported never count.
	Accessors map[string][]string
	ErrorText bool // the wording of errors counts

	confirmed map[string]bool // by causes
}

// T is the part of [testing.T] that Check needs.
type T interface {
	SkipNow()
	Fatalf(format string, args ...any)
}

const (
	// An input on which the old revision takes longer than slowCall is skipped. So the new one hangs only by its own fault.
	slowCall = 50 * time.Millisecond
	// A difference must come again, with the same values, in mostRepeats runs, or in leastRepeats and for repeatTime.
	// A small map keeps its order in seven runs of eight.
	leastRepeats = 8
	mostRepeats  = 200
	repeatTime   = 100 * time.Millisecond
)

// Check fails the test if the two revisions differ, and not only as each does from itself.
func (f *Function) Check(t T, before, after func(*Call)) {
	clear(entered[:])
	found, ok := f.differences(before, after)
	if !ok {
		t.SkipNow()
	}
	if len(found) == 0 {
		return
	}
	causes := enteredCauses()
	key := strings.Join(causes, ", ")
	for i, began := 0, time.Now(); i < leastRepeats || i < mostRepeats && time.Since(began) < repeatTime && !f.confirmed[key]; i++ {
		again, ok := f.differences(before, after)
		if !ok {
			t.SkipNow()
		}
		if found = slices.DeleteFunc(found, func(d Difference) bool { return !slices.ContainsFunc(again, d.equal) }); len(found) == 0 {
			note(Unstable, f.Name)
			return
		}
	}
	if f.confirmed == nil {
		f.confirmed = map[string]bool{}
	}
	f.confirmed[key], found[0].Causes = true, causes
	text, _ := json.Marshal(found[0]) // Each field has an encoding.
	t.Fatalf("%s%s\ngnaw cause: changes in %s", Mark, text, key)
}

func (d Difference) equal(other Difference) bool {
	return d.Expr == other.Expr && d.Before.Value == other.Before.Value && d.After.Value == other.After.Value
}

// differences runs each revision once. It returns false if either does not get as far as the function.
func (f *Function) differences(before, after func(*Call)) (_ []Difference, ok bool) {
	began := time.Now()
	a := run(before)
	if time.Since(began) > slowCall {
		return nil, false
	}
	b := run(after)
	switch {
	case !a.begun || !b.begun:
		return nil, false
	case a.panicked && b.panicked:
		return nil, true
	case a.panicked || b.panicked:
		return []Difference{{Before: a.outcome(), After: b.outcome()}}, true
	}
	w := walker{Function: f}
	// Beside an error, the other results mean nothing.
	for i, kept := range a.kept {
		if kept.value.Type() == errorType {
			if w.walk(&place{name: kept.name}, kept.value, b.kept[i].value); len(w.found) > 0 || !kept.value.IsNil() {
				return w.found, true
			}
		}
	}
	for i, kept := range a.kept {
		w.walk(&place{name: kept.name}, kept.value, b.kept[i].value)
	}
	return w.found, true
}

// A Call is one revision's run. Its code prepares the arguments, calls Begin and the function, and keeps what to compare.
type Call struct {
	begun    bool
	kept     []variable
	panicked bool
	panicky  any // the panic's value
}

type variable struct {
	name  string
	value reflect.Value
}

// Skip ends a run whose arguments cannot be made.
func (c *Call) Skip() { panic(c) }

// Begin says that what follows is the function's own doing.
func (c *Call) Begin() { c.begun = true }

// Keep takes the address of a variable to compare.
func (c *Call) Keep(name string, pointer any) {
	c.kept = append(c.kept, variable{name, reflect.ValueOf(pointer).Elem()})
}

func run(code func(*Call)) (c *Call) {
	c = &Call{panicked: true}
	defer func() { c.panicky = recover() }()
	code(c)
	c.panicked = false
	return c
}

func (c *Call) outcome() Side {
	if c.panicked {
		return Side{"true", fmt.Sprint(c.panicky)}
	}
	return Side{Value: "false"}
}
