package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// namedTargets is how many targets of a trend are named. With hundreds of them, the reports have the rest.
const namedTargets = 10

// A trend is one answer to whether more time would help.
type trend struct {
	name, advice string
	holds        func(history.Record) bool
	evidence     func(history.Record) string
}

var trends = []trend{
	{"growing", "more time should reach more", history.Record.Growing, func(r history.Record) string {
		return "new coverage in the last " + duration(max(r.SecondsSinceGrowth(), min(1, r.Last().Seconds)))
	}},
	{"stalled", "`gnaw cover` shows what is left, and what guards it", history.Record.Stalled, func(r history.Record) string {
		return "nothing new for " + duration(r.SecondsSinceGrowth())
	}},
	{"mostly skipping", "add seeds that get past the skip, or skip less", history.Record.MostlySkips, func(r history.Record) string {
		return percent(r.Last().Skips, r.Last().Executions) + " of inputs skipped"
	}},
}

func (t trend) among(records []history.Record) []history.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r history.Record) bool { return !t.holds(r) })
}

// printTrends prints which targets still grow, which have stalled, and which mostly skip.
func printTrends(w io.Writer, records []history.Record) {
	short := shortNames(records, func(r history.Record) target.Key { return r.Key })
	for _, t := range trends {
		members := t.among(records)
		if len(members) > 0 {
			fmt.Fprintf(w, "\n%s %s: %s\n", plural(len(members), "target"), t.name, t.advice)
		}
		// Nobody tends a generated target, so its name would only push the findings off the screen.
		members = slices.DeleteFunc(members, history.Record.MayBeGenerated)
		for _, r := range head(members, namedTargets) {
			fmt.Fprintf(w, "    %s: %s\n", short(r.Key), t.evidence(r))
		}
		fmt.Fprint(w, Block("    ", beyond(members, namedTargets)))
	}
}

// shortNames returns a function that names a target without the directories that all the items' packages lie in.
func shortNames[T any](items []T, key func(T) target.Key) func(target.Key) string {
	var common string
	for i, item := range items {
		if i == 0 {
			// A major version names nothing.
			unversioned, _, _ := module.SplitPathVersion(key(item).Package)
			common, _ = path.Split(unversioned)
		}
		for !strings.HasPrefix(key(item).Package, common) {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	return func(k target.Key) string { return Line(strings.TrimPrefix(k.String(), common)) }
}

// duration returns a time in its one or two largest units, such as 0.5s, 12s, 3m20s or 8h.
func duration(seconds float64) string {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Second
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.2gs", max(0, d.Round(time.Second/100).Seconds()))
	case d >= time.Hour:
		unit = time.Minute
	}
	text := strings.Replace(d.Round(unit).String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
