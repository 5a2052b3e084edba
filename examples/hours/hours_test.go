package hours_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/hours"
	"github.com/gnaw-fuzz/gnaw/examples/hours/hourstest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzParse(f *testing.F) { fuzz.Check(f, hourstest.OnlyItsOwnError(hours.Parse)) }

func FuzzRoundTrip(f *testing.F) { fuzz.Check(f, hourstest.RoundTrips(hours.Parse)) }
