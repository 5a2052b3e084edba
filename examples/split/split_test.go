package split_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/split"
	"github.com/gnaw-fuzz/gnaw/examples/split/splittest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzSplit(f *testing.F) { fuzz.Check(f, splittest.Invariants(split.Split)) }
