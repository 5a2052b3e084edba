package signless_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/format/formattest"
	"github.com/gnaw-fuzz/gnaw/examples/format/signless"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzSignlessSoles(f *testing.F) { fuzz.Check(f, formattest.LikeEarlier(signless.Soles)) }
