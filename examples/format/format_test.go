package format_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/format"
	"github.com/gnaw-fuzz/gnaw/examples/format/formattest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzSoles(f *testing.F) { fuzz.Check(f, formattest.LikeEarlier(format.Soles)) }
