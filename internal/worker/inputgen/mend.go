package inputgen

import (
	"bytes"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

const (
	// maxChecks bounds the comparisons of one input that may be checks.
	maxChecks = 64
	// maxMends is how many fields of one mutant are mended: a length, a checksum, and those around them.
	maxMends = 4
	// Mutants are traced while there is credit. Each costs one, and a mend that passes its check earns some.
	firstCredit, earnedCredit, maxCredit = 6, 4, 64
)

// A check is a comparison that the input in focus has passed with a value that it holds, as it would a checksum or a length.
type check struct {
	site   uint
	stored operand
}

// An operand is a number or the start of a string.
type operand struct {
	number uint64
	text   string
}

// A mender makes mutants pass the checks that their parent did.
type mender struct {
	checks []check // the parent's, and then one for each mend of the last mutant
	credit int
	proven map[uint]bool // the sites at which mending has worked

	// Of the last mutant.
	mends   int
	pending bool  // it has been mended, and has yet to run
	broken  check // before that
	wanted  operand
}

// forget drops what is known of the last mutant.
func (d *mender) forget() { d.checks, d.mends = d.checks[:len(d.checks)-d.mends], 0 }

// learnChecks takes those of a log: any that may be one on an entry's first visit, and later only proven ones.
func (m *Mutator) learnChecks(log trace.Log, isFirst bool) {
	d := &m.mender
	if !isFirst && (len(d.proven) == 0 || m.oneIn(2)) {
		return
	}
	add := func(c check) {
		if len(d.checks) < maxChecks && !slices.Contains(d.checks, c) {
			d.checks, d.credit = append(d.checks, c), firstCredit
		}
	}
	for i := range slices.Backward(log.Texts) {
		c := &log.Texts[i]
		if a, b := c.Operands(); len(a) >= 4 && bytes.Equal(a, b) && !c.Suggested && (isFirst || d.proven[c.Site]) && m.occurs(a) {
			add(check{c.Site, operand{text: string(a)}})
		}
	}
	for _, c := range slices.Backward(log.Ints) {
		if c.A == c.B && !c.Const && (isFirst || d.proven[c.Site]) && m.mayHold(c.A) {
			add(check{c.Site, operand{number: c.A}})
		}
	}
}

// mayHold is a quick test of whether the input in focus has a number in any of its [forms].
func (m *Mutator) mayHold(n uint64) bool {
	present := &m.compares.present
	return present[byte(n)] || present[byte(n)|0x80] || present['0'+n%10] || present[hexDigits[n%16]]
}

// mend takes the log of the last mutant. If that has failed a check, it puts the value that was wanted in the field.
func (m *Mutator) mend(log trace.Log) {
	d := &m.mender
	switch {
	case d.mends == 0:
		d.credit--
	case d.hasWorked(log):
		d.proven[d.broken.site], d.credit = true, min(d.credit+earnedCredit, maxCredit)
	case d.mends == 1:
		return // A later mend may only have broken an earlier one, which is then made again.
	}
	if d.mends < maxMends && (m.mendNumber(log) || m.mendText(log)) {
		d.mends, d.pending, d.checks = d.mends+1, true, append(d.checks, check{d.broken.site, d.wanted})
	}
}

func (d *mender) hasWorked(log trace.Log) (passed bool) {
	for _, c := range log.Ints {
		if c.Site == d.broken.site {
			if c.A != c.B && c.A^c.B == d.broken.stored.number^d.wanted.number && (c.A == d.wanted.number || c.B == d.wanted.number) {
				return false // It was an index on its way to a length.
			}
			passed = passed || c.A == d.wanted.number && c.B == c.A
		}
	}
	for i := range log.Texts {
		a, b := log.Texts[i].Operands()
		passed = passed || log.Texts[i].Site == d.broken.site && string(a) == d.wanted.text && string(b) == d.wanted.text
	}
	return passed
}

// lastCompares is how far from the end of a run a check may have failed. One that guards the way ends it soon.
const lastCompares = 256

func (m *Mutator) mendNumber(log trace.Log) (mended bool) {
	d := &m.mender
	for _, c := range slices.Backward(log.Ints[max(0, len(log.Ints)-lastCompares):]) {
		if c.Const || c.A == c.B {
			continue
		}
		for _, pair := range [...][2]uint64{{c.A, c.B}, {c.B, c.A}} {
			if broken := (check{c.Site, operand{number: pair[0]}}); slices.Contains(d.checks, broken) {
				m.forms(pair[0], pair[1], int(c.Width), func(have, want []byte) { mended = mended || m.replaceAnywhere(have, want) })
				if d.broken, d.wanted = broken, (operand{number: pair[1]}); mended {
					return true
				}
			}
		}
	}
	return false
}

func (m *Mutator) mendText(log trace.Log) bool {
	d := &m.mender
	for i := range slices.Backward(log.Texts) {
		a, b := log.Texts[i].Operands()
		for _, c := range d.checks {
			if c.site != log.Texts[i].Site || c.stored.text == "" {
				continue
			}
			if string(b) == c.stored.text {
				a, b = b, a
			}
			// If the other operand is in the input too, this is a keyword that a mutation has hit.
			isComputed := !slices.ContainsFunc(m.args, func(in []byte) bool { return bytes.Contains(in, b) })
			if string(a) == c.stored.text && isComputed && m.replaceAnywhere(a, b) {
				d.broken, d.wanted = c, operand{text: string(b)}
				return true
			}
		}
	}
	return false
}

// replaceAnywhere changes one of the places where the mutant has some bytes, and reports whether there is one.
func (m *Mutator) replaceAnywhere(have, want []byte) bool {
	for i, b := range m.args {
		if at := m.anyIndex(b, have); at >= 0 && m.fits(i, have, want) {
			m.args[i] = replace(b, at, at+len(have), want)
			return true
		}
	}
	return false
}
