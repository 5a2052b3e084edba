package replay

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A Bar is what a pattern has to reach to count as slow.
type Bar struct {
	Goal     time.Duration // that repeats are added for
	Least    time.Duration // which is enough where the limit on the length allows no more
	Exponent float64
}

// A Growth is how a pattern's time grows.
type Growth struct {
	Outcome         // with a slow failure if it reaches the bar, or with any that it ran into on the way
	Pattern Pattern // as long as it was then
	// Sudden is set if that many repeats did not finish, and one less took hardly any time.
	Sudden bool
}

// Grow times a pattern at ever more repeats, each time in a fresh process.
func (r *Runner) Grow(ctx context.Context, p Pattern, bar Bar) (Growth, error) {
	s := series{Bar: bar, most: p.RepeatsWithin(r.Limits.MaxLen)}
	g := Growth{Pattern: p}
	for count := min(s.most, max(1, p.Repeat.Count/8)); count > 0; count = s.next() {
		g.Pattern = p.Times(count)
		var reading *meter.Reading
		var err error
		if g.Outcome, reading, err = r.Measure(ctx, g.Pattern.Expand(), meter.Order{Sign: wire.Time, CPU: overshoot * bar.Goal}); reading == nil {
			return g, err
		}
		s.add(run{*reading, count})
	}
	runs := s.untilGoal()
	last := runs[len(runs)-1]
	g.Pattern, g.Sudden = p.Times(last.count), last.Stopped
	if exponent, isSlow := s.verdict(); isSlow {
		m := detect.Measurement{Sign: wire.Time, Cost: &detect.Cost{Exponent: math.Round(10*exponent) / 10}, Stacks: last.Stacks}
		for _, run := range runs {
			m.Cost.Timings = append(m.Cost.Timings, detect.Timing{Repeats: run.count, Bytes: p.Times(run.count).Len(), CPU: run.CPU})
		}
		g.Failures = r.assess(g.Pattern.Expand(), m)
	}
	return g, nil
}

const (
	// A run is stopped at overshoot times the goal.
	overshoot = 3
	// timeStep is by how much each run should outlast the one before.
	timeStep = 4
	// noise is as much as a run can take beyond the target's own work.
	noise = 2 * time.Millisecond
	// nearlyLinear is the exponent that caches and the collector can give linear work, and sorting has.
	nearlyLinear = 1.3
	maxRuns      = 24
)

type run struct {
	meter.Reading
	count int
}

// exponent returns the power of the count with which time grows from one run to a longer one.
func exponent(from, to run) float64 {
	return math.Log(float64(to.CPU)/float64(max(1, from.CPU))) / math.Log(float64(to.count)/float64(from.count))
}

// A series chooses the counts at which a pattern is timed.
type series struct {
	Bar
	most int   // repeats
	runs []run // by count
}

func (s *series) add(r run) {
	s.runs = append(s.runs, r)
	slices.SortFunc(s.runs, func(a, b run) int { return cmp.Compare(a.count, b.count) })
}

// untilGoal returns the runs up to the first that took as long as the goal.
func (s *series) untilGoal() []run {
	if i := slices.IndexFunc(s.runs, func(r run) bool { return r.CPU >= s.Goal }); i >= 0 {
		return s.runs[:i+1]
	}
	return s.runs
}

// next returns the next count, or 0 if the series is over.
func (s *series) next() int {
	runs := s.untilGoal()
	last, before := runs[len(runs)-1], run{}
	if len(runs) > 1 {
		before = runs[len(runs)-2]
	}
	switch {
	case len(s.runs) >= maxRuns:
		return 0
	case last.CPU >= s.Goal:
		// One jump does not tell a steep curve from a step.
		if between := (before.count + last.count) / 2; between > before.count && (last.Stopped || before.CPU < last.CPU/(2*timeStep)) {
			return between
		}
		return 0
	case last.count >= s.most || last.Elapsed-last.CPU > 10*s.Goal: // It may sleep for each repeat.
		return 0
	case last.CPU < noise:
		return min(s.most, timeStep*last.count)
	}
	power := 2.0
	if half, ok := lastWithin(runs, last.CPU/2); ok && half.CPU >= noise {
		if power = exponent(half, last); power < nearlyLinear && last.CPU > s.Goal/5 {
			return 0
		}
	}
	// Aiming past the goal saves a run that falls just short of it.
	factor := math.Pow(min(timeStep, 1.25*float64(s.Goal)/float64(last.CPU)), 1/max(1, power))
	return min(s.most, int(math.Ceil(factor*float64(last.count))))
}

// verdict returns the exponent, and whether the runs reach the bar. A wide span gives the exponent with little noise,
// and a narrow one shows that the time still grows so at its end.
func (s *series) verdict() (power float64, isSlow bool) {
	runs := s.untilGoal()
	last := runs[len(runs)-1]
	near, ok := lastWithin(runs, last.CPU/2)
	if !ok || last.Stopped || last.CPU < s.Least || near.CPU < last.CPU/(timeStep*timeStep) {
		return 0, false
	}
	far, ok := lastWithin(runs, last.CPU/(3*timeStep))
	if !ok {
		far = runs[0]
	}
	power = exponent(far, last)
	return power, power >= s.Exponent && exponent(near, last) >= nearlyLinear
}

// lastWithin returns the last run that took at most the given time.
func lastWithin(runs []run, most time.Duration) (run, bool) {
	for _, r := range slices.Backward(runs) {
		if r.CPU <= most {
			return r, true
		}
	}
	return run{}, false
}
