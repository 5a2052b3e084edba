package arg

import (
	"encoding/binary"
	"slices"
	"strings"
)

// A Signature is the kinds of a fuzz function's arguments, after its *testing.T.
type Signature []Kind

// lengthWidth is the size of a length in the raw encoding.
const lengthWidth = 4

func (s Signature) String() string {
	return "(" + strings.Join(s.Names(), ", ") + ")"
}

// Names returns the types as Go source spells them.
func (s Signature) Names() []string {
	names := make([]string, len(s))
	for i, k := range s {
		names[i] = k.String()
	}
	return names
}

// Overhead returns the length of the raw encoding when every string and []byte is empty.
func (s Signature) Overhead() int {
	n, last := 0, s.lastVarying()
	for i, k := range s {
		n += k.Width()
		if k.Width() == 0 && i != last {
			n += lengthWidth
		}
	}
	return n
}

func (s Signature) lastVarying() int {
	for i, v := range slices.Backward(s) {
		if v.Width() == 0 {
			return i
		}
	}
	return -1
}

// Join appends the raw encoding of args to dst. The encoding is stored data.
//
// It starts with a header that has a field for each argument, in order: a number or a bool is itself, little-endian,
// and a string or []byte is its length in four bytes. The last string or []byte has no field. The contents of the
// strings and slices follow, in order. So a lone string or []byte is encoded as itself.
func (s Signature) Join(dst []byte, args [][]byte) []byte {
	last := s.lastVarying()
	for i, k := range s {
		if k.Width() > 0 {
			dst = append(dst, args[i]...)
		} else if i != last {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(len(args[i])))
		}
	}
	for i, k := range s {
		if k.Width() == 0 {
			dst = append(dst, args[i]...)
		}
	}
	return dst
}

// Split undoes Join. It appends the arguments to dst, sharing raw's memory where it can.
//
// Every byte string decodes: a short header is filled with zeros, and a length past the end wraps around.
func (s Signature) Split(dst [][]byte, raw []byte) [][]byte {
	size := s.Overhead()
	if len(raw) < size {
		raw = append(make([]byte, 0, size), raw...)[:size]
	}
	header, rest := raw[:size], raw[size:]
	last := s.lastVarying()
	for i, k := range s {
		var b []byte
		switch n := k.Width(); {
		case n > 0:
			b, header = header[:n:n], header[n:]
		case i == last:
			b = slices.Clip(rest)
		default:
			n = int(Bits(header[:lengthWidth]) % uint64(len(rest)+1))
			b, rest, header = rest[:n:n], rest[n:], header[lengthWidth:]
		}
		dst = append(dst, b)
	}
	return dst
}
