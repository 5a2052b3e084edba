package libfuzzer

import (
	"bytes"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// A Lens lets libFuzzer change one string or []byte of an input as if it were the whole. Without it, a word inserted
// into any but the last would need a second, matching change to the length in the header.
type Lens struct {
	Signature arg.Signature

	args   [][]byte // nil while libFuzzer has the whole input
	chosen int
}

// Open replaces the input in buffer[:size] by the argument that seed picks. It returns that argument's size, and how far
// it may grow for the input to stay within limit. It leaves the input whole if the argument is a number or has no room.
func (l *Lens) Open(buffer []byte, size, limit int, seed uint) (partSize, partLimit int) {
	l.args, l.chosen = nil, int(seed%uint(len(l.Signature)))
	whole := max(size, l.Signature.Overhead())
	if l.Signature[l.chosen].Width() > 0 || whole >= limit {
		return size, limit
	}
	l.args = l.Signature.Split(nil, bytes.Clone(buffer[:size]))
	partSize = copy(buffer, l.args[l.chosen])
	return partSize, limit - whole + partSize
}

// Close puts the other arguments back around buffer[:partSize], and returns the input's size.
func (l *Lens) Close(buffer []byte, partSize int) int {
	if l.args == nil {
		return partSize
	}
	l.args[l.chosen] = buffer[:partSize]
	return copy(buffer, l.Signature.Join(nil, l.args))
}
