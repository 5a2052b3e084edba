// Package edges reads the compiler's edge counters, and tells which runs did something new.
//
// A binary has tens of thousands of counters, and a target touches few of them. So only the blocks of counters that
// some run has touched, the hot ones, are cleared and read for each input. The others are never cleared: a count
// there stays until [Map.Sweep] finds it, which may therefore be called far less often.
package edges

import (
	"bytes"
	"math/bits"
	"unsafe"
)

// A Feature is one bit of one counter. Taking an edge a number of times that sets a bit never set before is new
// behaviour, which tells 1 from 2 and 3 from 4 but not 40 from 41, and needs one instruction for eight counters.
type Feature uint32

// Edge returns the index of the feature's counter.
func (f Feature) Edge() int { return int(f / 8) }

func (f Feature) bit() byte { return 1 << (f % 8) }

// blockSize is about the counters of one small function.
const blockSize = 32

type words = [blockSize / 8]uint64

type block struct {
	now, seen *words
	offset    int
}

// A Map compares the counters with all that earlier runs left in them.
type Map struct {
	counters []byte
	seen     []byte // for each counter, the union of its values
	spare    []byte
	hot      []block
	isHot    []bool
}

// New returns a map of the counters, of which there must be at least 32, and zeroes them.
func New(counters []byte) *Map {
	clear(counters)
	return &Map{
		counters: counters,
		seen:     make([]byte, len(counters)),
		spare:    make([]byte, len(counters)),
		isHot:    make([]bool, (len(counters)+blockSize-1)/blockSize),
	}
}

// Clear zeroes the hot counters before a run.
func (m *Map) Clear() {
	for _, b := range m.hot {
		*b.now = words{}
	}
}

// IsNew reports whether the hot counters hold a feature that was never seen.
func (m *Map) IsNew() bool {
	var fresh uint64
	for _, b := range m.hot {
		now, seen := b.now, b.seen
		fresh |= now[0]&^seen[0] | now[1]&^seen[1] | now[2]&^seen[2] | now[3]&^seen[3]
	}
	return fresh != 0
}

// Unseen returns the features in the hot counters that were never seen.
func (m *Map) Unseen() []Feature {
	var features []Feature
	for _, b := range m.hot {
		if b.now[0]&^b.seen[0]|b.now[1]&^b.seen[1]|b.now[2]&^b.seen[2]|b.now[3]&^b.seen[3] == 0 {
			continue
		}
		for i := b.offset; i < b.offset+blockSize; i++ {
			for fresh := m.counters[i] &^ m.seen[i]; fresh != 0; fresh &= fresh - 1 {
				features = append(features, Feature(8*i+bits.TrailingZeros8(fresh)))
			}
		}
	}
	return features
}

// Has reports whether the last run had a feature that was seen before.
func (m *Map) Has(f Feature) bool { return m.counters[f.Edge()]&f.bit() != 0 }

// HasAll reports whether the last run had every one of the features.
func (m *Map) HasAll(features []Feature) bool {
	for _, f := range features {
		if !m.Has(f) {
			return false
		}
	}
	return true
}

// IsUntaken reports whether no feature of f's edge has been seen.
func (m *Map) IsUntaken(f Feature) bool { return m.seen[f.Edge()] == 0 }

// See marks features as seen, and returns how many of their edges had never been taken.
func (m *Map) See(features []Feature) (newEdges int) {
	for _, f := range features {
		if m.IsUntaken(f) {
			newEdges++
			m.markHot(f.Edge() / blockSize)
		}
		m.seen[f.Edge()] |= f.bit()
	}
	return newEdges
}

// Snapshot appends the hot counters to dst. [Map.EdgeAt] says whose each is.
func (m *Map) Snapshot(dst []byte) []byte {
	for _, b := range m.hot {
		dst = append(dst, m.counters[b.offset:b.offset+blockSize]...)
	}
	return dst
}

// EdgeAt returns the edge at an index of a snapshot.
func (m *Map) EdgeAt(i int) int { return m.hot[i/blockSize].offset + i%blockSize }

// Sweep makes every block that has been touched hot, and reports whether there was a new one.
// If so, the runs since the last sweep may have had features that [Map.IsNew] could not see.
func (m *Map) Sweep() bool {
	before := len(m.hot)
	for i := 0; i < len(m.isHot); i++ {
		start := i
		for i < len(m.isHot) && !m.isHot[i] {
			i++
		}
		// One vectorized compare clears a whole run of cold blocks.
		if !isZero(m.span(start, i)) {
			for j := start; j < i; j++ {
				if !isZero(m.span(j, j+1)) {
					m.markHot(j)
				}
			}
		}
	}
	return len(m.hot) > before
}

// Uncounted runs f, which may call instrumented code, and puts the counters back as they were.
func (m *Map) Uncounted(f func()) {
	copy(m.spare, m.counters)
	f()
	copy(m.counters, m.spare)
}

func (m *Map) span(from, to int) []byte {
	return m.counters[from*blockSize : min(to*blockSize, len(m.counters))]
}

func (m *Map) markHot(index int) {
	if m.isHot[index] {
		return
	}
	m.isHot[index] = true
	// The last block overlaps its neighbour rather than reach past the counters.
	offset := min(index*blockSize, len(m.counters)-blockSize)
	m.hot = append(m.hot, block{
		now:    (*words)(unsafe.Pointer(&m.counters[offset])),
		seen:   (*words)(unsafe.Pointer(&m.seen[offset])),
		offset: offset,
	})
}

// isZero is inlined down to the runtime's own assembly, so it moves no counter itself.
func isZero(b []byte) bool {
	return len(b) == 0 || b[0] == 0 && bytes.Equal(b[1:], b[:len(b)-1])
}
