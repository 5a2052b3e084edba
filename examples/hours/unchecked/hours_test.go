package unchecked_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/hours/hourstest"
	"github.com/gnaw-fuzz/gnaw/examples/hours/unchecked"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzUncheckedParse(f *testing.F) { fuzz.Check(f, hourstest.OnlyItsOwnError(unchecked.Parse)) }
