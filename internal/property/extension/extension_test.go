package extension_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
	"github.com/gnaw-fuzz/gnaw/internal/property/faketest"
)

func check(property func(*fuzz.T, extension.Case), options ...fuzz.Option) *faketest.Test {
	return faketest.Run(func(tb testing.TB) {
		fuzz.Check(tb, func(t *fuzz.T) { property(t, extension.Of(t)) }, options...)
	})
}

func TestASecretIsHiddenEvenInEarlierDrawsAndLogs(t *testing.T) {
	const secret = "correct-horse-battery"
	got := check(func(t *fuzz.T, c extension.Case) {
		t.Log("sending", fuzz.OneOf(secret).Draw(t, "token"))
		c.AddSecret(secret, "$TOKEN")
		c.Fail(extension.Failure{Message: c.Hide("refused " + secret)})
	})
	got.FailedWith(t, `token = "$TOKEN"`, "sending $TOKEN", "refused $TOKEN")
	if strings.Contains(got.String(), secret) {
		t.Errorf("the log holds the secret:\n%s", got)
	}
}

func TestShrinkingKeepsTheCause(t *testing.T) {
	sawLarge := false
	check(func(t *fuzz.T, c extension.Case) {
		n, cause := fuzz.Int(0, 1_000_000).Draw(t, "n"), "small"
		if n >= 500 {
			sawLarge, cause = true, "large"
		}
		// The first failure is a large one, and from then on each case fails on this line.
		if sawLarge {
			c.Fail(extension.Failure{Message: "too " + cause, Cause: cause})
		}
	}).FailedWith(t, "n = 500\n", "too large")
}

func TestProgressCountsWithinOneCase(t *testing.T) {
	check(func(t *fuzz.T, c extension.Case) {
		ran := 0
		fuzz.Machine{Commands: []fuzz.Command{{Name: "send", Run: func(t *fuzz.T) {
			ran++
			for range 2 {
				c.Exchange(nil, func() (string, string) { return "GET /", "" })
			}
			if steps, exchanges := c.Progress(); steps != ran || exchanges != 2*ran {
				t.Fatalf("step %d is counted as step %d, with %d exchanges", ran, steps, exchanges)
			}
		}}}}.Run(t)
	}).Passed(t)
}

func TestOnlyUnmetExpectationsAreWarnedOf(t *testing.T) {
	const cases = 100
	n := 0
	got := check(func(t *fuzz.T, c extension.Case) {
		fuzz.AnyInt[int]().Draw(t, "n")
		n++
		c.Expect(extension.Expectation{Warning: "met once"}, func() bool { return n == 1 })
		c.Expect(extension.Expectation{Warning: "met by half", Share: 0.5}, func() bool { return n%2 == 0 })
		c.Expect(extension.Expectation{Warning: "never"}, func() bool { return false })
		c.Expect(extension.Expectation{Warning: "seldom", Share: 0.5}, func() bool { return n%10 == 0 })
	}, fuzz.Cases(cases))
	got.Passed(t, "warning: never\n", fmt.Sprintf("warning: seldom (%d of %d)", cases/10, cases))
	if strings.Contains(got.String(), "warning: met") {
		t.Errorf("it warns of an expectation that was met:\n%s", got)
	}
}
