package lenient_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/hours/hourstest"
	"github.com/gnaw-fuzz/gnaw/examples/hours/lenient"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzLenientRoundTrip(f *testing.F) { fuzz.Check(f, hourstest.RoundTrips(lenient.Parse)) }

// This one passes: a wrong answer is no panic.
func TestOnlyItsOwnError(t *testing.T) { fuzz.Check(t, hourstest.OnlyItsOwnError(lenient.Parse)) }
