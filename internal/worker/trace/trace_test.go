package trace

import (
	"strings"
	"testing"
)

func TestOnlyARunThatIsTracedIsLogged(t *testing.T) {
	Int(1, 2, Place{}, 8, false)
	Start()
	Int(3, 4, Place{Site: 7}, 2, true)
	Text("key", strings.Repeat("x", 100), Place{})
	log := Stop()
	Int(5, 6, Place{}, 8, false)

	if want := (IntCompare{A: 3, B: 4, Place: Place{Site: 7}, Width: 2, Const: true}); len(log.Ints) != 1 || log.Ints[0] != want {
		t.Errorf("Ints = %v, want only %v", log.Ints, want)
	}
	if a, b := log.Texts[0].Operands(); string(a) != "key" || string(b) != strings.Repeat("x", MaxText) {
		t.Errorf("the operands are %q and %q", a, b)
	}
}

func TestALongRunIsCountedWhole(t *testing.T) {
	Start()
	for range 3 * maxInts {
		Int(0, 0, Place{}, 1, false)
	}
	if log := Stop(); log.Steps != 3*maxInts || len(log.Ints) != maxInts {
		t.Errorf("%d steps and %d records, want %d and %d", log.Steps, len(log.Ints), 3*maxInts, maxInts)
	}
}
