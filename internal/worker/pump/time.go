package pump

import (
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/usage"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A pattern is timed at sizes that start at firstSize and grow by the factor growth.
const (
	firstSize = 256
	growth    = 4
	// longestRun ends that, whatever the run spent its time on.
	longestRun = 50 * time.Millisecond
	// Most patterns that are tooAlike one of the last maxSuspects are passed over. They take long, and show the same.
	tooAlike    = 0.7
	maxSuspects = 32
	// Each loop gets one run of wrappingCount turns if that is quick, which is too many to count in 16 bits.
	wrappingCount = 1<<16 + countStep
)

// A cost is what one run used.
type cost struct {
	cpu   time.Duration
	stack int64
}

// time runs a pattern at growing sizes for as long as its cost may turn out too high.
func (p *Pump) time(pat *pattern) {
	pat.timed, p.alreadyTimed[pat.key()] = true, true
	isFirst := slices.ContainsFunc(pat.loops, func(l loop) bool { return *p.timed(l) == 0 })
	p.charge(pat) // The worker may not survive.
	path := pat.path()
	if path.Likeness(p.suspects) > tooAlike && !p.oneIn(8) {
		return
	}
	// Until a run takes this long, linear work may hide the rest.
	telling := time.Millisecond
	if slices.ContainsFunc(pat.loops, func(l loop) bool { return !l.isLinear() }) {
		telling *= growth
	}
	var before cost
	for count := max(countStep, firstSize/pat.repeat.Unit()); count <= pat.mostRepeats(p.MaxLen); count *= growth {
		began := time.Now()
		now, passed := p.measure(pat, count)
		if !passed {
			return
		}
		possible, likely := signs(before, now)
		if likely&p.Signs != 0 {
			p.suspects = append(p.suspects[max(0, len(p.suspects)-maxSuspects):], path)
			r := pat.repeat
			r.Count = count
			// A growing stack takes time in steps, and a slow run leaves none for the stack to grow.
			p.Suspect(wire.Suspect{Signs: possible & p.Signs, Input: pat.input, Repeat: &r, Path: path})
			return
		}
		if possible&p.Signs == 0 && now.cpu > telling || time.Since(began) > longestRun {
			if isFirst && count < wrappingCount && wrappingCount <= pat.mostRepeats(p.MaxLen) && now.cpu*wrappingCount/time.Duration(count) < longestRun {
				p.measure(pat, wrappingCount)
			}
			return
		}
		before = now
	}
}

// signs compares the costs of two runs, of which the second had [growth] times the repeats.
func signs(before, now cost) (possible, likely wire.Sign) {
	const (
		// A collection or an interrupt can explain any growth of a run shorter than leastTime.
		leastTime = 10 * time.Millisecond
		// A recursion with a bound, which is often 10,000 levels, seldom gets to leastStack.
		leastStack = 8 << 20
	)
	if before.cpu > 0 && now.cpu > before.cpu*growth*5/4 {
		possible |= wire.Time
		if now.cpu > before.cpu*growth*2 && now.cpu > leastTime {
			likely |= wire.Time
		}
	}
	if now.stack >= 2*before.stack && now.stack > leastStack/64 {
		possible |= wire.Stack
		if now.stack >= leastStack {
			likely |= wire.Stack
		}
	}
	return possible, likely
}

func (p *Pump) measure(pat *pattern, count int) (c cost, passed bool) {
	passed = p.run(pat, count, func(call func()) {
		stack, cpu := p.stacks.Read(), usage.CPU()
		defer func() { c = cost{usage.CPU() - cpu, p.stacks.Read() - stack} }()
		call()
	})
	return c, passed
}
