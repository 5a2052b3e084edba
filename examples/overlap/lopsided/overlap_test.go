package lopsided_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/overlap/lopsided"
	"github.com/gnaw-fuzz/gnaw/examples/overlap/overlaptest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzLopsidedClash(f *testing.F) { fuzz.Check(f, overlaptest.CountsHours(lopsided.Clash)) }
