package inflated_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/revenue/inflated"
	"github.com/gnaw-fuzz/gnaw/examples/revenue/revenuetest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzInflatedTotal(f *testing.F) { fuzz.Check(f, revenuetest.IgnoresCancelled(inflated.Total)) }
