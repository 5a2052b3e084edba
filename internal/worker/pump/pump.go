// Package pump looks for patterns whose repeats cost a target too much time or stack. Coverage does not lead there:
// the thousandth turn of a loop takes the same edges as the third.
//
// Timing a pattern takes milliseconds, and few are worth it. So each first runs with a few repeats, where the edge
// counters show exactly which edges it loops over, and which of those it takes more than linearly often. The patterns
// are then timed so that each such edge gets its turn.
//
// These runs are not counted as inputs, and do not change which inputs a seed gives.
package pump

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/inputgen"
	"github.com/gnaw-fuzz/gnaw/internal/worker/usage"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// Config is what a Pump works with. All fields are needed.
type Config struct {
	wire.Start
	Signature arg.Signature
	Rand      *rand.Rand
	Edges     *edges.Map
	// Timed has a counter for each loop, by hash.
	Timed []uint8
	// AnyEntry returns an input of the corpus.
	AnyEntry func() []byte
	// Run runs long, which is input with its repeats, on a new goroutine. There it calls measure with a function that
	// calls the target, and which may not return.
	Run     func(input []byte, r arg.Repeat, long []byte, measure func(call func())) (passed bool)
	Suspect func(wire.Suspect)
}

// A Pump tries one pattern after another.
type Pump struct {
	Config
	texts   []int // the indexes of the arguments that can repeat
	mutator *inputgen.Mutator
	stacks  *usage.Gauge

	loops        []loop // all that have been seen
	patterns     map[loop]*pattern
	alreadyTimed map[patternKey]bool
	suspects     []wire.Path
	// timingDebt is by how much timing has taken longer than counting. They share the time evenly.
	timingDebt time.Duration
	flat       uint // patterns seen with no loop

	counters       [3][]byte
	repeated, long []byte
}

// New returns a pump, or nil if the target takes no string and no []byte.
func New(c Config) *Pump {
	p := &Pump{Config: c, stacks: usage.Stacks(), patterns: map[loop]*pattern{}, alreadyTimed: map[patternKey]bool{}}
	for i, kind := range c.Signature {
		if kind.Width() == 0 {
			p.texts = append(p.texts, i)
		}
	}
	if len(p.texts) == 0 {
		return nil
	}
	p.mutator = inputgen.New(inputgen.Config{
		Signature: arg.Signature{c.Signature[p.texts[0]]}, Rand: c.Rand, MaxLen: longestUnit, Dictionary: c.Dictionary,
		Attempts: make([]uint8, 1), Donor: p.anyText,
	})
	return p
}

// Step counts or times one pattern.
func (p *Pump) Step() {
	began := time.Now()
	if p.timingDebt < 0 {
		if due := p.due(); due != nil {
			p.time(due)
			p.timingDebt += time.Since(began)
			return
		}
		p.timingDebt = time.Millisecond
	}
	candidate := p.choose()
	if candidate.repeat.Unit() > 0 {
		p.count(candidate)
	}
	p.timingDebt -= time.Since(began)
	// Some failures need only a length, and no loop leads to them.
	if candidate.repeat.Unit() > 0 && len(candidate.loops) == 0 {
		if p.flat++; bits.OnesCount(p.flat) <= 2 {
			p.time(candidate)
		}
	}
}

// A loop is an edge that is taken more often as a pattern repeats. Its lowest bit is set if that is not linear.
type loop uint32

func (l loop) isLinear() bool { return l&1 == 0 }

// countStep is a multiple of two and three, so that code which takes turns at those periods still looks linear.
const countStep = 6

// count finds a pattern's loops, and keeps it for those that have no better pattern to time.
func (p *Pump) count(candidate *pattern) {
	if candidate.mostRepeats(p.MaxLen) < len(p.counters)*countStep {
		return
	}
	for i := range p.counters {
		passed := p.run(candidate, (i+1)*countStep, func(call func()) {
			defer func() { p.counters[i] = p.Edges.Snapshot(p.counters[i][:0]) }()
			p.Edges.Clear()
			call()
		})
		if !passed || i == 1 && string(p.counters[0]) == string(p.counters[1]) {
			return
		}
	}
	for i, first := range p.counters[0] {
		if second, third := p.counters[1][i], p.counters[2][i]; first != second && second != third {
			l := loop(2 * p.Edges.EdgeAt(i))
			// A counter wraps from 255 to 1.
			if (int(first)-2*int(second)+int(third))%math.MaxUint8 != 0 {
				l++
			}
			candidate.loops = append(candidate.loops, l)
		}
	}
	if p.alreadyTimed[candidate.key()] {
		return
	}
	for _, l := range candidate.loops {
		kept := p.patterns[l]
		if kept == nil {
			p.loops = append(p.loops, l)
		}
		// A short unit repeats more often, but may lack the bytes that make each turn costly.
		if kept == nil || kept.timed || *p.timed(l)%2 == 0 && candidate.repeat.Unit() < kept.repeat.Unit() {
			p.patterns[l] = candidate
		}
	}
}

// due returns the pattern of the loop that has been timed least, or nil. One that is not linear gets more turns.
func (p *Pump) due() (due *pattern) {
	least := math.MaxInt
	for _, l := range p.loops {
		rank := int(*p.timed(l))
		if l.isLinear() {
			rank = 2*rank + 1
		}
		if rank < least && !p.patterns[l].timed {
			due, least = p.patterns[l], rank
		}
	}
	return due
}

func (p *Pump) timed(l loop) *uint8 { return &p.Timed[int(l)%len(p.Timed)] }

// charge counts a timing for each of a pattern's loops.
func (p *Pump) charge(timed *pattern) {
	for _, l := range timed.loops {
		*p.timed(l) = uint8(min(int(*p.timed(l))+1, math.MaxUint8))
	}
}

// run runs a pattern with so many repeats.
func (p *Pump) run(pat *pattern, count int, measure func(call func())) (passed bool) {
	r := pat.repeat
	r.Count = count
	args := slices.Clone(pat.args)
	p.repeated = r.Apply(p.repeated[:0], args[r.Arg])
	args[r.Arg] = p.repeated
	p.long = p.Signature.Join(p.long[:0], args)
	return p.Run(pat.input, r, p.long, measure)
}
