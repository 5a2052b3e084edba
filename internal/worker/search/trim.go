package search

import (
	"math/bits"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
)

// These bound the work spent on a long entry.
const (
	finestCut = 32        // no cut is smaller than this fraction of it
	maxWasted = 128 << 10 // bytes run for cuts that lost a feature, which all do if the length is what counts
)

// trim cuts out of a new entry all that its features do not need. Short entries run faster, and more of their
// mutations land where they matter.
type trim struct {
	*Search
	entry *entry

	stable []edges.Feature // those of the entry's features that a second run has too; nil before that run
	args   [][]byte
	arg    int // the argument being cut
	size   int // of the cut
	end    int // of the cut, which moves towards the start
	wasted int
}

func (t *trim) next(dst []byte) ([]byte, bool) {
	if t.stable == nil {
		return append(dst, t.entry.Input...), true
	}
	if len(t.stable) == 0 || t.wasted > maxWasted || !t.advance() {
		t.finish()
		return nil, false
	}
	whole := t.args[t.arg]
	t.args[t.arg] = t.cut()
	dst = t.signature.Join(dst, t.args)
	t.args[t.arg] = whole
	return dst, true
}

func (t *trim) observe(passed bool) {
	switch {
	case t.stable == nil:
		t.stable = slices.DeleteFunc(slices.Clone(t.entry.Features), func(f edges.Feature) bool { return !t.edges.Has(f) })
		t.args, t.arg = t.signature.Split(nil, t.entry.Input), -1
	case passed && t.edges.HasAll(t.stable):
		t.args[t.arg] = t.cut()
	default:
		t.wasted += len(t.input)
	}
}

func (t *trim) cut() []byte {
	b := t.args[t.arg]
	return slices.Concat(b[:max(0, t.end-t.size)], b[t.end:])
}

// advance moves to the next cut: further left, then half the size, then in the next argument.
func (t *trim) advance() bool {
	for t.end -= t.size; t.end <= 0; t.end = len(t.args[t.arg]) {
		if t.size /= 2; t.size > 0 && t.size >= len(t.args[t.arg])/finestCut {
			continue
		}
		for t.arg++; t.arg < len(t.args) && t.signature[t.arg].Width() > 0; {
			t.arg++
		}
		if t.arg == len(t.args) {
			return false
		}
		t.size = 1 << bits.Len(uint(len(t.args[t.arg])/4))
	}
	return true
}

func (t *trim) finish() {
	if input := t.signature.Join(nil, t.args); len(input) < len(t.entry.Input) {
		t.entry.Input = input
		t.publish(t.entry.Entry)
	}
}
