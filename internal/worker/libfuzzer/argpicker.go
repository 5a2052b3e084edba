package libfuzzer

import (
	"bytes"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// An ArgPicker lets libFuzzer change one string or []byte of an input as if it were the whole. Without it, a word inserted
// into any but the last would need a second, matching change to the length in the header.
type ArgPicker struct {
	Signature arg.Signature

	args   [][]byte // nil while libFuzzer has the whole input
	chosen int
}

// Extract replaces the input in buffer[:size] by the argument that seed picks. It returns that argument's size, and how far
// it may grow for the input to stay within limit. It leaves the input whole if the argument is a number or has no room.
func (p *ArgPicker) Extract(buffer []byte, size, limit int, seed uint) (partSize, partLimit int) {
	p.args, p.chosen = nil, int(seed%uint(len(p.Signature)))
	whole := max(size, p.Signature.Overhead())
	if p.Signature[p.chosen].Width() > 0 || whole >= limit {
		return size, limit
	}
	p.args = p.Signature.Split(nil, bytes.Clone(buffer[:size]))
	partSize = copy(buffer, p.args[p.chosen])
	return partSize, limit - whole + partSize
}

// Restore puts the other arguments back around buffer[:partSize], and returns the input's size.
func (p *ArgPicker) Restore(buffer []byte, partSize int) int {
	if p.args == nil {
		return partSize
	}
	p.args[p.chosen] = buffer[:partSize]
	return copy(buffer, p.Signature.Join(nil, p.args))
}
