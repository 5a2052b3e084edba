package fuzz

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// runTarget runs a property as a native fuzz target, in whichever way the test binary was started.
func (c *check) runTarget(f *testing.F) {
	switch request := os.Getenv(property.Env); {
	case request != "":
		c.serve(f, request)
	case c.replay != nil && c.bubble:
		c.runBubbles(f)
	case c.replay != nil:
		c.runReplay(f)
		f.Fuzz(func(t *testing.T, _ []byte) { t.SkipNow() })
	case testFlag("fuzzworker") == "true" || selectsEntries(testFlag("run"), f.Name()):
		c.runInputs(f)
	case testFlag("fuzz") != "":
		if !c.bubble {
			c.runExamples(f)
		}
		c.runInputs(f)
	case c.bubble:
		c.runBubbles(f)
	default:
		c.runExamples(f)
		saved := 0
		f.Fuzz(func(t *testing.T, data []byte) {
			saved++
			c.runSaved(t, data)
		})
		if !f.Failed() {
			c.runRandom(f, saved)
		}
	}
}

func addStarters(f *testing.F) {
	for _, data := range choice.Starters() {
		f.Add(data)
	}
}

// runInputs runs each input as a plain target would: once, with a panic left to
// the test binary. An input that passes does not touch the real T, which lets
// gnaw's engine keep that T for the next one.
func (c *check) runInputs(f *testing.F) {
	addStarters(f)
	t := c.newT(f)
	t.letPanic = true
	if engine, ok := testing.TB(f).(property.Engine); ok {
		engine.GnawCanonical(func() []byte { return choice.Encode(t.source.Case().Choices) })
	}
	if engine, ok := testing.TB(f).(property.SecretKeeper); ok {
		engine.GnawSecrets(func() []string { return t.secrets.texts() })
	}
	f.Fuzz(func(test *testing.T, data []byte) {
		t.tb = test
		t.source.Decode(data)
		switch t.run(c.property); {
		case t.failure != nil:
			if t.failure.isMisuse() {
				fmt.Fprintln(test.Output(), property.Misuse)
			}
			c.printCase(t)
			test.FailNow()
		case t.discarded != nil:
			test.SkipNow()
		}
	})
}

// runSaved runs one saved case under plain go test.
func (c *check) runSaved(test *testing.T, data []byte) {
	t := c.newT(test)
	untilFailure(shrinkRuns, func() *T {
		t.source.Decode(data)
		t.run(c.property)
		return t
	})
	switch used := len(choice.Encode(t.source.Case().Choices)); {
	case t.failure != nil:
		c.diagnose(t, "on a saved case", "")
	case t.discarded != nil:
		warn(test, t.userLine(t.discarded), "the saved case no longer fits: "+t.discarded.text+" discarded it")
		test.SkipNow()
	case used != len(data):
		logAt(test, c.site, fmt.Sprintf("the saved case may no longer fit: it has %s, and its draws take %d", count(len(data), "byte"), used))
	}
}

// testFlag returns the value of a flag of package testing.
func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}

// selectsEntries reports whether a -run pattern picks single entries of a target, rather than all of it.
func selectsEntries(pattern, target string) bool {
	entries := false
	for _, alternative := range splitPattern(pattern, '|') {
		levels := splitPattern(alternative, '/')
		if matched, _ := regexp.MatchString(levels[0], target); !matched {
			continue
		}
		if entries = len(levels) > 1 && levels[1] != ""; !entries {
			break
		}
	}
	return entries
}

// splitPattern splits at each separator that is neither escaped nor in brackets, as go test does.
func splitPattern(pattern string, separator byte) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, pattern[start:i]), i+1
		}
	}
	return append(parts, pattern[start:])
}
