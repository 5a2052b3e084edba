package search

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/adler32"
	"runtime"
	"strconv"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

// A probe stands in for the compiler: each of its comparisons is traced, and takes an edge if it holds.
type probe struct {
	counters []byte
	site     uint
}

func (p *probe) place() trace.Place {
	pc, _, _, _ := runtime.Caller(0)
	p.site++
	return trace.Place{PC: pc, Site: p.site}
}

func (p *probe) edge(taken bool) bool {
	if taken {
		p.counters[p.site]++
	}
	return taken
}

func (p *probe) atLeast(b []byte, n int) bool {
	trace.Int(uint64(n), uint64(len(b)), p.place(), 8, true)
	return p.edge(len(b) >= n)
}

func (p *probe) is(x, constant uint64, width uint8) bool {
	trace.Int(constant, x, p.place(), width, true)
	return p.edge(x == constant)
}

func (p *probe) equal(x, y uint64, width uint8) bool {
	trace.Int(x, y, p.place(), width, false)
	return p.edge(x == y)
}

func (p *probe) same(a, b []byte) bool {
	trace.Text(string(a), string(b), p.place())
	return p.edge(bytes.Equal(a, b))
}

func (p *probe) spells(b []byte, word string) bool {
	for i := range word {
		if !p.atLeast(b, i+1) || !p.is(uint64(b[i]), uint64(word[i]), 1) {
			return false
		}
	}
	return true
}

func (p *probe) unhex(b []byte) []byte {
	trace.Unwrap(trace.Hex, b, nil, false)
	content, _ := hex.AppendDecode(nil, b)
	return content
}

func (p *probe) summed(b []byte) bool {
	return p.atLeast(b, 4) && p.equal(uint64(adler32.Checksum(b[4:])), uint64(binary.LittleEndian.Uint32(b)), 4)
}

func TestTheSearchGetsThrough(t *testing.T) {
	for name, reaches := range map[string]func(p *probe, b []byte) bool{
		"an encoding":   func(p *probe, b []byte) bool { return p.same(p.unhex(b), []byte("open, sesame")) },
		"two encodings": func(p *probe, b []byte) bool { return p.spells(p.unhex(p.unhex(b)), "\x01\x92\xe3\x74\xb5") },
		"a checksum":    func(p *probe, b []byte) bool { return p.summed(b) && p.spells(b[4:], "\x01\x92\xe3\x74\xb5") },
		"a checksum in an encoding": func(p *probe, b []byte) bool {
			b = p.unhex(b)
			return p.summed(b) && p.spells(b[4:], "\x01\x92\xe3\x74\xb5")
		},
		"a digest": func(p *probe, b []byte) bool {
			if !p.atLeast(b, md5.Size) {
				return false
			}
			sum := md5.Sum(b[md5.Size:])
			return p.same(b[:md5.Size], sum[:]) && p.spells(b[md5.Size:], "\x01\x92\xe3")
		},
		"a length and a checksum": func(p *probe, b []byte) bool {
			return p.summed(b) && p.atLeast(b, 5) && p.equal(uint64(b[4]), uint64(len(b)+300)%256, 1) && p.spells(b[5:], "\x01\x92\xe3\x74")
		},
		"arithmetic": func(p *probe, b []byte) bool {
			return p.atLeast(b, 9) && p.is((binary.BigEndian.Uint64(b[1:])*77-5)^0x1122334455667788, 0xfedcba9876543210, 8)
		},
		"a shift and a mask": func(p *probe, b []byte) bool {
			return p.atLeast(b, 8) && p.is((binary.LittleEndian.Uint64(b)>>13+999)&0xffffffff0, 0x7a5b3c1d0, 8)
		},
		"a scaled numeral": func(p *probe, b []byte) bool {
			n, err := strconv.Atoi(string(b))
			return p.atLeast(b, 1) && p.edge(err == nil) && p.is(uint64(n*36+11), 48_213_077*36+11, 8)
		},
		"a format": func(p *probe, b []byte) bool {
			const format = "move %d to <%x>"
			var from, to uint64
			trace.Scan(string(b), format)
			_, err := fmt.Sscanf(string(b), format, &from, &to)
			return p.atLeast(b, 0) && p.edge(err == nil) && p.is(from, 90210, 8) && p.is(to, 0xbeef1, 8)
		},
		"a map": func(p *probe, b []byte) bool {
			var keys trace.Keys
			for i := range 50 {
				if trace.WantsKeys(50) {
					keys.Add(fmt.Sprint("key number ", i))
				}
			}
			keys.Record(string(b))
			return p.atLeast(b, 1) && string(b) == "key number 31"
		},
	} {
		for seed := range uint64(5) {
			r, reached := newRig(seed), false
			for i := 0; i < 200 && !reached; i++ {
				r.run(1000, func(counters, input []byte) bool {
					counters[0]++
					reached = reaches(&probe{counters: counters}, input) || reached
					return true
				})
			}
			if !reached {
				t.Errorf("seed %d did not get through %s", seed, name)
			}
		}
	}
}
