package fuzz_test

import (
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzBubbleHasItsOwnClock(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		nap, start := fuzz.Duration(0, 1000*time.Hour).Draw(t, "nap"), time.Now()
		time.Sleep(nap)
		fuzz.Equal(t, time.Since(start), nap)
	}, fuzz.Bubble())
}

func (b binary) testBubbles(t *testing.T) {
	b.run("", "-test.run", "FuzzExpiresInABubble").want(t, true, "minutes = 60\n", "panic: expired")
	b.run("", "-test.run", "TestStrandsInABubble").want(t, true, "n = 7\n", "deadlock")
}
