package overlap_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/overlap"
	"github.com/gnaw-fuzz/gnaw/examples/overlap/overlaptest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzClash(f *testing.F) { fuzz.Check(f, overlaptest.CountsHours(overlap.Clash)) }
