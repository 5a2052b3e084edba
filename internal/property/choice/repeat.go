package choice

// Repeat chooses the length of a collection one element at a time, so that
// deleting an element's choices deletes the element and nothing else.
type Repeat struct {
	source         *Source
	minLen, maxLen int
	goal           int // the length that a random case aims for
	count          int
	flag           int // the index of the current element's More choice
}

// Repeat starts a collection of minLen to maxLen elements.
func (s *Source) Repeat(minLen, maxLen int) Repeat {
	r := Repeat{source: s, minLen: minLen, maxLen: maxLen}
	if s.mode == random {
		r.goal = s.randomLength(minLen, maxLen)
	}
	return r
}

// Steps starts a sequence of up to maxLen commands. Random ones are mostly
// full, since a long sequence passes through the states of the short ones.
func (s *Source) Steps(maxLen int) Repeat {
	r := Repeat{source: s, maxLen: maxLen, goal: maxLen}
	if s.mode == random {
		s.tree = nil // preconditions make the number of branches unknown
		if s.chance(25) {
			r.goal = s.Intn(maxLen)
		}
	}
	return r
}

// More reports whether another element follows. Call it until it says no, or call Stop.
func (r *Repeat) More() bool {
	s := r.source
	if r.count > 0 {
		s.End()
	}
	r.flag = s.Len()
	more := r.count < r.maxLen
	if r.minLen != r.maxLen {
		more = s.flag(More, bit(r.count < r.minLen), bit(more), r.count < r.goal)
	}
	if !more {
		return false
	}
	r.count++
	if s.Begin(); s.mode == replaying {
		s.record.Spans[s.open].Start, s.record.Spans[s.open].Element = r.flag, true
	}
	return true
}

// Stop takes back the element that More promised, which must hold no choices,
// and ends the collection. It reports false if the collection may not end here.
func (r *Repeat) Stop() bool {
	s := r.source
	if r.count <= r.minLen || s.Redundant() {
		return false
	}
	s.record.Choices[r.flag].N = 0
	if s.End(); s.mode == replaying {
		s.record.Spans = s.record.Spans[:len(s.record.Spans)-1]
	}
	return true
}

// Attempt is a point to which a generator returns when it rejects a value.
type Attempt struct {
	choices, spans, pos int
	node                *node
	rejected, limit     uint64
}

// maxRejections lets a filter that passes one value in twenty succeed in 99% of cases.
const maxRejections = 100

// Attempt marks the current point.
func (s *Source) Attempt() Attempt {
	a := Attempt{choices: s.Len(), spans: len(s.record.Spans), pos: s.pos, limit: maxRejections}
	if s.tree != nil {
		a.node = s.tree.at
	}
	return a
}

// Attempt marks the start of an element that must differ from those before it. If the collection
// cannot end without it, it gets more tries for each of them, since the last of n values comes once in n.
func (r *Repeat) Attempt() Attempt {
	a := r.source.Attempt()
	if r.count <= r.minLen {
		a.limit *= uint64(r.count)
	}
	return a
}

// EndAttempt keeps the count of an attempt's rejections from moving the choices that follow it.
func (s *Source) EndAttempt() {
	if s.carry {
		s.bump, s.carry = 0, false
	}
}

// Retry forgets the choices made since a, and reports whether trying again may give another value.
func (s *Source) Retry(a *Attempt) bool {
	oneInt := s.Len() == a.choices+1 && s.record.Choices[a.choices].Kind == Int
	s.record.Choices, s.record.Spans = s.record.Choices[:a.choices], s.record.Spans[:a.spans]
	a.rejected++
	s.bump = 0
	switch {
	case s.mode == random && s.tree != nil:
		s.tree.close()
		s.tree.at = a.node
		return !a.node.done && a.rejected <= maxTree
	case s.mode == replaying:
		// Moving on to the next integer that passes lets a shrinker bisect through a filter.
		if s.pos = a.pos; !oneInt && !s.inputEnded() {
			return false
		}
	}
	if a.rejected >= a.limit {
		return false
	}
	s.bump, s.carry = a.rejected, a.rejected >= maxRejections
	return true
}

// Redundant reports whether a random case met a dead end: every way to finish
// it has been rejected or made before.
func (s *Source) Redundant() bool {
	return s.mode == random && s.tree != nil && s.tree.at != nil && s.tree.at.done
}
