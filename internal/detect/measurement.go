package detect

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A Cost is what was measured of an input that passes its test. Each kind sets its own fields.
type Cost struct {
	Timings  []Timing `json:"timings,omitempty"` // by size
	Exponent float64  `json:"exponent,omitempty"`

	Allocated int64 `json:"allocated,omitempty"` // bytes

	// Starter is the function that starts the goroutines which leak, as a traceback names it.
	Starter string `json:"starter,omitempty"`
}

// A Timing is the CPU time of one run of a pattern.
type Timing struct {
	Repeats int           `json:"repeats"`
	Bytes   int           `json:"bytes"`
	CPU     time.Duration `json:"cpu"`
}

// A Measurement is what the meter saw of a sign.
type Measurement struct {
	Sign   wire.Sign
	Cost   *Cost
	Stacks []string // see [meter.Reading]
	Calls  []meter.Call
}

func (m Measurement) goroutines() []testrun.Goroutine {
	return testrun.ParseGoroutines(strings.Join(m.Stacks, "\n\n"))
}

// Assess describes what is wrong with an input that passed, or returns nothing if the code under test is not at fault.
func (d *Diagnoser) Assess(r Run, m Measurement) []Failure {
	d.sources.addDrafts(r.Target)
	e := &evidence{Run: r, Diagnoser: d}
	for _, detector := range detectors {
		if detector.Sign != m.Sign || detector.assess == nil {
			continue
		}
		if found := detector.assess(e, m); found != nil && !found.sites[0].InTest() && !e.isIntended(detector, found) {
			f := e.describe(detector, found)
			f.Cost = m.Cost
			return []Failure{f}
		}
	}
	return nil
}

// Signs returns the signs that a worker should look for. It is an error if a switch names no kind that can be switched.
func Signs(switches target.Switches) (signs wire.Sign, err error) {
	var kinds []string
	for _, d := range detectors {
		if d.Sign == 0 {
			continue
		}
		kinds = append(kinds, string(d.Kind))
		if on, switched := switches[string(d.Kind)]; on || !switched && !d.OptIn {
			signs |= d.Sign
		}
	}
	slices.Sort(kinds)
	for _, kind := range slices.Sorted(maps.Keys(switches)) {
		if !slices.Contains(kinds, kind) {
			return 0, fmt.Errorf("%q cannot be turned on or off: the kinds that can are %s", kind, strings.Join(kinds, ", "))
		}
	}
	return signs, nil
}
