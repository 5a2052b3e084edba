package fuzz

import (
	"errors"
	"fmt"

	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// faultPercent is how many calls fail in a random case. Most then go well, and two in a row still come up.
const faultPercent = 15

// Fault returns an error if this call of a fake dependency is to fail, and otherwise nil:
//
//	if err := t.Fault("bank"); err != nil {
//		return err
//	}
//
// A failing case shrinks to the fewest faults, and shows them among its draws. Any goroutine may call it, such as a
// handler's, while the property's own is not drawing.
func (t *T) Fault(name string) error {
	t.shared.Lock()
	defer t.shared.Unlock()
	if t.faultCalls == nil {
		t.faultCalls = map[string]int{}
	}
	t.faultCalls[name]++
	call := t.faultCalls[name]
	if t.example != nil && !t.example.takeFault(name, call) || t.example == nil && !t.source.Descend(true, faultPercent) {
		return nil
	}
	if t.draws++; t.drawLog != nil {
		value := literal.Literal{Text: fmt.Sprintf("call %d fails", call)}
		t.drawLog.draws = append(t.drawLog.draws, loggedDraw{name: name, value: value, fault: call, argument: t.drawLog.inStep})
	}
	return errors.New(name + ": a fault of the test's making")
}

// Fault makes one call of [T.Fault] with this name fail in an [Example]. The case's first such call is 1.
func Fault(name string, call int) Drawn { return Drawn{name: name, kind: drawnFault, call: call} }

// takeFault reports whether the example has a fault for a call.
func (p *pinned) takeFault(name string, call int) bool {
	is := len(p.draws) > 0 && p.draws[0].kind == drawnFault && p.draws[0].name == name && p.draws[0].call == call
	if is {
		p.draws = p.draws[1:]
	}
	return is
}
