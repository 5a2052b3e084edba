package fuzz

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
)

// Bubble runs each case in a bubble of package [testing/synctest], with its cleanups. So time passes at once whenever
// all its goroutines wait, and a goroutine that is left waiting fails the case.
func Bubble() Option {
	return func(c *config) { c.bubble = true }
}

func inBubble(property func(*T)) func(*T) {
	return func(t *T) {
		test, ok := t.tb.(*testing.T)
		if !ok {
			t.abort("Bubble needs a *testing.T or a *testing.F")
		}
		synctest.Test(test, func(*testing.T) {
			t.inBubble = true
			defer func() { t.inBubble = false }()
			t.guard(property)
			t.cleanUp()
		})
	}
}

// ownCases is the seed within which a target's other cases run, since only a seed gives it the T that a bubble needs.
const ownCases = "the examples and the random cases"

// runBubbles is what a target with the option [Bubble] does under plain go test.
func (c *check) runBubbles(f *testing.F) {
	saved, _ := os.ReadDir(filepath.Join("testdata", "fuzz", f.Name())) // There may be none.
	f.Add([]byte(ownCases))
	f.Fuzz(func(t *testing.T, data []byte) {
		switch isOwn := string(data) == ownCases; {
		case c.replay != nil && isOwn:
			c.runReplay(t)
		case c.replay != nil:
			t.SkipNow()
		case isOwn:
			c.runExamples(t)
			c.runRandom(t, len(saved))
		default:
			c.runSaved(t, data)
		}
	})
}
