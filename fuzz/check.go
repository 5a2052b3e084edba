package fuzz

import (
	"fmt"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// Check runs a property, and fails the test at the first case that breaks it.
//
// Under plain go test it runs the examples, the saved cases in testdata/fuzz,
// and then random cases, or every case if there are no more than that. It
// shrinks a failure, and writes no file.
//
// Given a [*testing.F], Check calls its Fuzz method, so that go test -fuzz and
// gnaw search the same generators. Only such a target has saved cases.
func Check(t testing.TB, property func(*T), options ...Option) {
	t.Helper()
	config, err := newConfig(options)
	if err != nil {
		t.Fatalf("fuzz: %v", err)
	}
	if config.bubble {
		property = inBubble(property)
	}
	site := newEvent("")
	c := &check{config: config, property: property, site: new(T).userLine(site), testPkg: site.testPackage()}
	if f, ok := t.(*testing.F); ok {
		c.runTarget(f)
	} else if c.replay != nil {
		c.runReplay(t)
	} else {
		c.runExamples(t)
		c.runRandom(t, 0)
	}
}

// check is one call of Check.
type check struct {
	config
	property func(*T)
	site     line   // where Check was called
	testPkg  string // the import path of the test's package
}

// newT returns a T that says which case was running if the property ends the
// real test, as a call of its Fatal method does.
func (c *check) newT(tb testing.TB) *T {
	t := &T{tb: tb, site: c.site}
	t.onEscape = func() { c.printCase(t) }
	return t
}

// runReplay runs the case in GNAW_REPLAY.
func (c *check) runReplay(tb testing.TB) {
	t := untilFailure(knownRuns, func() *T {
		t := c.newT(tb)
		t.drawLog = &drawLog{testPkg: c.testPkg}
		t.source.Decode(c.replay)
		t.run(c.property)
		return t
	})
	switch {
	case t.failure != nil:
		c.fail(t, "the replayed case failed:\n"+t.drawLog.String())
	case t.discarded != nil:
		warn(tb, t.userLine(t.discarded), "the replayed case no longer fits: "+t.discarded.text+" discarded it")
	default:
		logAt(tb, c.site, "the replayed case passed:\n"+t.drawLog.String())
		t.printLog()
	}
}

// runRandom runs the random cases, after the given number of saved ones.
func (c *check) runRandom(tb testing.TB, saved int) {
	if c.cases == 0 {
		c.requireFixedCases(tb, saved)
		return
	}
	t := c.newT(tb)
	t.stats = newStats()
	t.source.Seed(c.seed, c.cases)
	t.onEscape = func() {
		c.printCase(t)
		logAt(tb, c.site, "the case was not shrunk, because it ended the test without the property's own T\n"+c.repeat())
	}
	if testFlag("v") != "false" {
		// This comes first, so that it shows even if a case hangs or kills the process.
		logAt(tb, c.site, fmt.Sprintf("random cases from GNAW_SEED=%d", c.seed))
	}
	for goal := c.cases; ; goal *= 2 {
		c.runUntil(t, goal)
		if t.source.Exhausted() || !t.stats.undecided(c.cases) {
			break
		}
	}
	c.summarize(t)
}

// runUntil runs random cases until goal of them have passed, or there are no others.
func (c *check) runUntil(t *T, goal int) {
	// A property that keeps fewer than one case in ten mostly tests its generators.
	// The floor keeps a short run from failing by chance.
	maxDiscards := max(10*goal, 1000)
	for t.stats.cases < goal && t.source.Random() {
		switch t.run(c.property); {
		case t.failure != nil:
			c.diagnose(t, "after "+count(t.stats.cases+1, "case"), c.repeat())
		case t.discarded == nil:
			if again := c.runAgain(t); again != nil {
				c.diagnose(again, "after "+count(t.stats.cases+1, "case"), c.repeat())
			}
			t.stats.keep()
		default:
			if t.stats.discard(t); t.stats.discards >= maxDiscards {
				c.failDiscards(t)
			}
		}
	}
}

// runAgain returns a run that fails of the case that has just passed in t, if it has goroutines and there is one.
func (c *check) runAgain(t *T) *T {
	if !t.concurrent {
		return nil
	}
	again := c.newT(t.tb)
	untilFailure(randomRuns, func() *T {
		again.source.Replay(choice.Script{Choices: t.source.Case().Choices})
		again.run(c.property)
		return again
	})
	if again.failure == nil {
		return nil
	}
	return again
}

func (c *check) failDiscards(t *T) {
	at, text := t.stats.discardReport()
	failAt(t.tb, at, "gave up: "+text+"\n"+c.repeat())
}

func (c *check) repeat() string { return fmt.Sprintf("repeat the whole run with GNAW_SEED=%d", c.seed) }

// summarize reports a run in which no case failed, and fails it if it showed too little.
func (c *check) summarize(t *T) {
	s, exhaustive := t.stats, t.source.Exhausted()
	if s.cases == 0 {
		c.failDiscards(t)
	}
	headline := "passed " + count(s.cases, "case")
	if exhaustive {
		headline += "; that was exhaustive"
	}
	logAt(t.tb, c.site, headline+s.histogram())
	if s.discards > s.cases {
		at, text := s.discardReport()
		warn(t.tb, at, text)
	}
	for _, e := range s.expected.unmet() {
		warn(t.tb, t.userLine(e.site), e.String())
	}
	missed := s.missed(exhaustive)
	for _, class := range missed {
		logAt(t.tb, t.userLine(class.site), class.complaint(s.cases)+"\n"+c.repeat())
	}
	if len(missed) > 0 {
		t.tb.FailNow()
	}
}

// requireFixedCases keeps a check without random cases from passing quietly with no case at all.
func (c *check) requireFixedCases(tb testing.TB, saved int) {
	switch {
	case len(c.examples)+saved > 0:
	case c.unwanted:
		failAt(tb, c.site, "no case ran: with Cases(0), a property needs an example or a saved case")
	default:
		warn(tb, c.site, "no case ran: GNAW_CASES is 0, and the property has no example or saved case")
	}
}
