package rounded_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/split/rounded"
	"github.com/gnaw-fuzz/gnaw/examples/split/splittest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzRoundedSplit(f *testing.F) { fuzz.Check(f, splittest.Invariants(rounded.Split)) }
