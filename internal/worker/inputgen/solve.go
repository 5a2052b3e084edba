package inputgen

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

const (
	// maxPlaces is at how many places one operand is replaced; a common byte occurs at many.
	maxPlaces = 8
	// maxEdits bounds the runs that one entry's plan may take.
	maxEdits = 512
	// maxPlanned bounds the bytes that those runs may read, beyond the first few.
	maxPlanned, fewEdits = 512 << 10, 4
	// maxGuessedGrowth bounds growth for a comparison that may not be of a length at all.
	maxGuessedGrowth = 1 << 10
)

// An edit replaces one range of one argument, and then lengthens the argument by grow bytes.
type edit struct {
	arg, from, to int
	with          []byte
	grow          int
}

// A plan is the edits that are left to try on the input in focus.
type plan struct{ edits []edit }

// sample shuffles the edits, and keeps fewer of them the longer the input is.
func (p *plan) sample(r *rand.Rand, size int) {
	r.Shuffle(len(p.edits), func(i, j int) { p.edits[i], p.edits[j] = p.edits[j], p.edits[i] })
	p.edits = p.edits[:min(len(p.edits), fewEdits+maxPlanned/(1+size))]
}

// planSwaps plans to try the swaps of one comparison, unless that has been satisfied or tried enough.
func (m *Mutator) planSwaps(swaps []swap, attempts *uint8) {
	p := &m.compares.plan
	if len(swaps) == 0 || *attempts >= maxAttempts || len(p.edits) >= maxEdits {
		return
	}
	*attempts++
	for _, s := range swaps {
		// From the end, where a trimmed input was rejected.
		in := m.parent[s.arg]
		for range maxPlaces {
			at := bytes.LastIndex(in, s.have)
			if at < 0 {
				break
			}
			p.edits = append(p.edits, edit{arg: s.arg, from: at, to: at + len(s.have), with: s.want})
			in = in[:at+len(s.have)-1]
		}
	}
}

// planGrowth plans to lengthen an argument when have may be its length, or the length of what is left of it.
// No other mutation aims at a length, and the shorter lengths on the way bring no new coverage.
func (m *Mutator) planGrowth(have, want uint64, attempts *uint8) {
	p := &m.compares.plan
	if have >= want || want > uint64(m.MaxLen) || *attempts >= maxAttempts {
		return
	}
	missing := int(want - have)
	for i, in := range m.parent {
		isLength := int(have) == len(in)
		if m.Signature[i].Width() == 0 && (isLength || int(have) < len(in) && missing <= maxGuessedGrowth) {
			p.edits = append(p.edits, edit{arg: i, grow: missing}, edit{arg: i, grow: missing + 1})
			// A long input is slow, so it counts as several attempts.
			*attempts += uint8(min(1+missing/maxGuessedGrowth, maxAttempts/4))
		}
	}
}

// Solve appends the next planned mutant to dst, or returns false when there is none left.
func (m *Mutator) Solve(dst []byte) ([]byte, bool) {
	if m.mender.pending {
		m.mender.pending = false
		return m.join(dst), true
	}
	p := &m.compares.plan
	if len(p.edits) == 0 {
		if m.inversion.offers > 0 && m.invert() {
			return m.join(dst), true
		}
		return nil, false
	}
	e := p.edits[len(p.edits)-1]
	p.edits = p.edits[:len(p.edits)-1]
	m.restore()
	b := slices.Grow(replace(m.args[e.arg], e.from, e.to, e.with), e.grow)
	// The filler varies, so that a later comparison's operand is found in one place only.
	for range e.grow {
		b = append(b, byte('a'+m.intn(26)))
	}
	m.args[e.arg] = b
	return m.join(dst), true
}
