package revenue_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/revenue"
	"github.com/gnaw-fuzz/gnaw/examples/revenue/revenuetest"
	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzTotal(f *testing.F) { fuzz.Check(f, revenuetest.IgnoresCancelled(revenue.Total)) }
