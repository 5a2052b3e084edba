package fuzz

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
	"github.com/gnaw-fuzz/gnaw/internal/property/shrink"
)

// diagnose shrinks the case that has just failed in t, reports it and ends the test.
func (c *check) diagnose(t *T, when, advice string) {
	if t.failure.final {
		c.fail(t, "the property failed "+when+"\n"+advice)
	}
	list := func(failing choice.Case) {
		if c.verbose {
			logAt(t.tb, c.site, "fails: "+strings.Join(c.rerunWithDrawLog(t.tb, failing.Choices, 0).drawLog.lines(), "; "))
		}
	}
	list(t.source.Case())
	shrunk, effort := c.shrink(t, list)
	headline := fmt.Sprintf("the property failed %s, and shrank in %s to:", when, count(effort.steps, "step"))
	switch {
	case shrunk == nil:
		headline = "the property is flaky: it failed " + when + ", but not in the same way when the case ran again:"
		t.drawLog = c.drawLogSoFar(t)
		shrunk = t
	case effort.timedOut:
		headline = fmt.Sprintf("the property failed %s, and shrank in %s, until its %v ran out, to:", when, count(effort.steps, "step"), c.shrinkTime)
	}
	replay := "replay this case: " + c.replayCommand(t.Name(), shrunk.source.Case().Choices)
	c.fail(shrunk, strings.Join([]string{headline, shrunk.drawLog.String(), replay, advice}, "\n"))
}

type effort struct {
	steps    int
	timedOut bool
}

// shrink returns a run of the simplest case that fails as t just did, with its
// draws logged, or nil if the failure does not repeat. It leaves t as it is.
func (c *check) shrink(t *T, improved func(choice.Case)) (*T, effort) {
	want, trial := t.identity(), c.newT(t.tb)
	runs := knownRuns
	run := func(script choice.Script) (choice.Case, bool) {
		untilFailure(runs, func() *T {
			trial.source.Replay(script)
			trial.run(c.property)
			return trial
		})
		runs = shrinkRuns
		return trial.source.Case(), trial.identity() == want
	}
	var spent effort
	start, same := run(choice.Script{Choices: t.source.Case().Choices})
	if !same {
		return nil, spent
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.shrinkTime)
	defer cancel()
	best := shrink.Case(ctx, start.Clone(), shrink.Property{Run: run, Improved: func(better choice.Case) {
		spent.steps++
		improved(better)
	}})
	spent.timedOut = ctx.Err() != nil
	if final := c.rerunWithDrawLog(t.tb, best.Choices, 0); final.identity() == want {
		return final, spent
	}
	return nil, spent
}

// rerunWithDrawLog runs a case again to learn its draws, which ordinary runs spend no time
// on. Unless draws is 0 it stops after that many, before the code under test has them.
func (c *check) rerunWithDrawLog(tb testing.TB, choices []choice.Choice, draws int) *T {
	runs := 1
	if draws == 0 {
		runs = knownRuns
	}
	return untilFailure(runs, func() *T {
		t := &T{tb: tb, site: c.site, drawLog: &drawLog{testPkg: c.testPkg}}
		t.drawLog.onDraw = func() {
			if len(t.drawLog.draws) == draws {
				t.stop()
			}
		}
		t.source.Replay(choice.Script{Choices: choices})
		t.run(c.property)
		return t
	})
}

// drawLogSoFar returns the draws of the case that has just run in t, without giving its last draw to the code under test.
func (c *check) drawLogSoFar(t *T) *drawLog {
	log := c.rerunWithDrawLog(t.tb, t.source.Case().Choices, t.draws).drawLog
	log.secrets = append(log.secrets, t.secrets...) // the case may add them after its last draw
	return log
}

// printCase prints the draws and the log of the case that has just run in t.
func (c *check) printCase(t *T) {
	log := t.drawLog
	if log == nil && t.draws > 0 {
		log = c.drawLogSoFar(t)
	}
	if log != nil {
		fmt.Fprintln(t.tb.Output(), "the case was:\n"+log.String())
	}
	t.printLog()
}

// fail reports the case that has just failed in t, and ends the test.
func (c *check) fail(t *T, report string) {
	logAt(t.tb, c.site, report)
	t.printLog()
	t.tb.FailNow()
}

// printLog ends with the failure, which is where people and the gnaw command look for it.
func (t *T) printLog() {
	for _, e := range t.log {
		if e != t.failure {
			t.print(e)
		}
	}
	if t.failure != nil {
		t.print(t.failure)
	}
}

func (t *T) print(e *event) {
	text := e.text
	if !e.verbatim {
		text = t.secrets.hide(text)
	}
	if slices.Contains(t.failures, e) {
		text = os.Getenv(property.MarkEnv) + text
	}
	logAt(t.tb, t.userLine(e), text)
}

func (c *check) replayCommand(test string, choices []choice.Choice) string {
	levels := strings.Split(test, "/")
	if strings.HasPrefix(test, "Fuzz") {
		levels = levels[:1] // without the name of a saved case
	}
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	words := []string{"GNAW_REPLAY=" + replayPrefix + base64.RawURLEncoding.EncodeToString(choice.Encode(choices)), "go test"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				words = append(words, "-tags", shellQuote(setting.Value))
			}
		}
	}
	return strings.Join(append(words, "-run", shellQuote(strings.Join(levels, "/")), strings.TrimSuffix(c.testPkg, "_test")), " ")
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func (l line) String() string {
	if testFlag("fullpath") != "true" {
		l.file = path.Base(l.file)
	}
	return fmt.Sprintf("%s:%d", l.file, l.number)
}

// logAt logs as package testing would from the given line.
func logAt(tb testing.TB, at line, text string) {
	fmt.Fprintf(tb.Output(), "%v: %s\n", at, indent(text))
}

// indent indents all lines but the first.
func indent(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ")
}

func failAt(tb testing.TB, at line, text string) {
	logAt(tb, at, text)
	tb.FailNow()
}

// warn goes to standard error where go test would drop the log of a test that passes.
func warn(tb testing.TB, at line, text string) {
	switch tb.(type) {
	case *testing.T, *testing.F:
		if testFlag("v") == "false" {
			fmt.Fprintf(os.Stderr, "%v: warning in %s: %s\n", at, tb.Name(), indent(text))
			return
		}
	}
	logAt(tb, at, "warning: "+text)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
