// Package targets holds the properties that the tests run in a test binary of their own.
package targets

import (
	"fmt"
	"math/big"
	"os"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzPasses(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		n := fuzz.Int(0, 1000).Draw(t, "n")
		fmt.Println("case", n)
		t.Assume(n != 9)
		t.Cover(10, "large", n > 100)
	}, fuzz.Example(fuzz.Value("n", -1)), fuzz.Cases(3), fuzz.Seed(1))
}

func FuzzAsserts(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		n := fuzz.Int(0, 1000).Draw(t, "n")
		fuzz.Equal(t, min(n, 5), n) // the assertion
	})
}

func explode(n int) int { return make([]int, 6)[n] }

func FuzzPanics(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		t.Cleanup(func() { fmt.Println("cleaned up") })
		explode(fuzz.Int(0, 1000).Draw(t, "n"))
	})
}

func FuzzExits(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		os.Exit(fuzz.Int(0, 1000).Draw(t, "n"))
	})
}

type booking struct {
	team  string
	hours []time.Duration
}

func everything(t *fuzz.T) {
	b := fuzz.Struct[booking]().Draw(t, "booking")
	limit := fuzz.Map(fuzz.Int[int64](1, 9), big.NewInt).Draw(t, "limit")
	paid := int64(0)
	fuzz.Machine{Commands: []fuzz.Command{
		{Name: "pay", Run: func(t *fuzz.T) { paid += fuzz.Int[int64](1, 1).Draw(t, "amount") }},
		{Name: "refund", When: func() bool { return false }, Run: func(*fuzz.T) {}},
	}}.Run(t)
	if b.team != "" && len(b.hours) > 0 && paid > limit.Int64() {
		t.Fatalf("paid %d", paid)
	}
}

func FuzzEverything(f *testing.F) { fuzz.Check(f, everything) }
