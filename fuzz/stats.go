package fuzz

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// stats is what a run of random cases has generated.
type stats struct {
	cases    int
	classes  []*class // in order of first appearance
	byKey    map[classKey]*class
	pending  []*class // hit in the current case, which may yet be discarded
	discards int
	causes   map[cause]int
	deadEnd  cause // the last one
	expected tallies
}

type classKey struct {
	label   string
	command bool    // label is the name of a command
	filter  uintptr // if not 0, the code of a filter's function
}

// class is the cases with one label, those in which one command ran, or those that one filter served.
type class struct {
	classKey
	cases, hits, pending int
	site                 *event  // where the class was required, or nil
	share                float64 // the share of cases required

	everHit bool // the filter has passed a value
	misses  int  // the cases in which it has not
}

// cause is what discarded a case, and where.
type cause struct {
	at   line
	what string
}

func newStats() *stats {
	return &stats{byKey: map[classKey]*class{}, causes: map[cause]int{}, expected: tallies{}}
}

func (s *stats) class(key classKey) *class {
	c := s.byKey[key]
	if c == nil {
		c = &class{classKey: key}
		s.byKey[key], s.classes = c, append(s.classes, c)
	}
	return c
}

func (s *stats) require(key classKey, share float64) *class {
	c := s.class(key)
	if c.share = max(c.share, share); c.site == nil {
		c.site = newEvent("")
	}
	return c
}

func (s *stats) hit(c *class) {
	if c.pending++; c.pending == 1 {
		s.pending = append(s.pending, c)
	}
}

// keep counts the current case.
func (s *stats) keep() {
	s.cases++
	for _, c := range s.pending {
		c.cases++
		c.hits += c.pending
	}
	s.forget()
}

func (s *stats) forget() {
	for _, c := range s.pending {
		c.pending = 0
	}
	s.pending = s.pending[:0]
}

// discard counts the case that t has just discarded. A dead end of an exhaustive run is no case.
func (s *stats) discard(t *T) {
	s.forget()
	c := cause{t.userLine(t.discarded), t.discarded.text}
	if t.source.Redundant() {
		s.deadEnd = c
		return
	}
	s.discards++
	s.causes[c]++
}

// discardReport returns the line that discarded the most cases, and the counts.
func (s *stats) discardReport() (line, string) {
	if s.discards == 0 {
		return s.deadEnd.at, s.deadEnd.what + " rejected every possible value"
	}
	causes := slices.SortedFunc(maps.Keys(s.causes), func(a, b cause) int {
		return cmp.Or(cmp.Compare(s.causes[b], s.causes[a]), cmp.Compare(a.at.number, b.at.number))
	})
	lines := []string{fmt.Sprintf("%d of %s were discarded, and %d passed", s.discards, count(s.cases+s.discards, "case"), s.cases)}
	for _, c := range causes {
		lines = append(lines, fmt.Sprintf("%d by %s at %v", s.causes[c], c.what, c.at))
	}
	return causes[0].at, strings.Join(lines, "\n")
}

// undecided reports whether more cases are needed to judge a requirement.
func (s *stats) undecided(budget int) bool {
	// A class that is in one case of 50 is absent from this many with a chance of 1 in 10^9.
	enoughForOne := max(1000, budget)
	return slices.ContainsFunc(s.missed(false), func(c *class) bool {
		if c.share == 0 {
			return s.cases < enoughForOne
		}
		_, high := wilson(c.cases, s.cases)
		return high >= c.share
	})
}

// missed returns the required classes that have been too rare so far.
func (s *stats) missed(exhaustive bool) []*class {
	// No number of cases can separate a share from one just below it, so nine tenths must do.
	const tolerance = 0.9
	return slices.DeleteFunc(slices.Clone(s.classes), func(c *class) bool {
		low, _ := wilson(c.cases, s.cases)
		enough := float64(c.cases)/float64(s.cases) >= c.share || !exhaustive && c.share < 1 && low >= tolerance*c.share
		return c.site == nil || c.everHit || c.cases > 0 && enough
	})
}

// wilson returns the Wilson score interval for the true share of hits among n.
func wilson(hits, n int) (low, high float64) {
	const z = 6 // each end is wrong about once in 10^9 times
	k, total := float64(hits), float64(n)
	centre, spread := k+z*z/2, z*math.Sqrt(k*(total-k)/total+z*z/4)
	return (centre - spread) / (total + z*z), (centre + spread) / (total + z*z)
}

func (c *class) title() string {
	if c.command {
		return "command " + plain(c.label)
	}
	return plain(c.label)
}

func (c *class) complaint(cases int) string {
	switch {
	case c.filter != 0:
		return "the Filter passed no value in " + count(cases, "case")
	case c.command:
		return fmt.Sprintf("the command %q never ran in %s", c.label, count(cases, "case"))
	case c.share == 0:
		return fmt.Sprintf("%q never occurred in %s", c.label, count(cases, "case"))
	}
	return fmt.Sprintf("%q is too rare: %.1f%% of %s, where %.6g%% are required",
		c.label, 100*float64(c.cases)/float64(cases), count(cases, "case"), 100*c.share)
}

// labelled returns the classes that have names.
func (s *stats) labelled() []*class {
	return slices.DeleteFunc(slices.Clone(s.classes), func(c *class) bool { return c.filter != 0 })
}

// histogram returns a line for each class, commonest first, each after a newline.
func (s *stats) histogram() string {
	const width = 20
	classes := slices.SortedStableFunc(slices.Values(s.labelled()), func(a, b *class) int { return cmp.Compare(b.cases, a.cases) })
	var text strings.Builder
	for _, c := range classes {
		share := float64(c.cases) / float64(s.cases)
		fmt.Fprintf(&text, "\n%5.1f%% %-*s %s", 100*share, width, strings.Repeat("#", int(math.Ceil(share*width))), c.title())
		if c.command || c.hits != c.cases {
			fmt.Fprintf(&text, " (%s)", count(c.hits, "time"))
		}
	}
	return text.String()
}
