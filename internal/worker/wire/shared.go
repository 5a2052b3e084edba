package wire

import (
	"sync/atomic"
	"unsafe"
)

// Shared is the memory that gnaw shares with one worker. It outlives a worker that dies or hangs, and so still holds
// the input that caused it.
type Shared struct {
	*header
	input []byte
}

type header struct {
	// Stop is set by gnaw to end a turn.
	Stop atomic.Bool

	// The worker alone writes the rest. Plain stores keep a locked instruction out of its loop: gnaw needs exact
	// values only once the worker has paused or died.

	Executions uint64 // inputs begun
	Skips      uint64
	Tried      uint32 // inputs begun from the turn's Try
	Running    bool   // an input is in flight
	length     uint32

	// Attempts passes from a worker that died to the next, which would otherwise satisfy the same comparison at once
	// and die too.
	Attempts Attempts
}

// Attempts counts how often the search has tried to satisfy each comparison, by hash.
type Attempts [1 << 16]uint8

const headerSize = int(unsafe.Sizeof(header{}))

// SharedSize returns the size of the shared memory for inputs of up to n bytes.
func SharedSize(n int) int { return headerSize + n }

// NewShared returns the Shared that lies in mem, which must be aligned to eight bytes.
func NewShared(mem []byte) Shared {
	return Shared{header: (*header)(unsafe.Pointer(&mem[0])), input: mem[headerSize:]}
}

// Begin records the input that is about to run.
func (s Shared) Begin(input []byte) {
	s.length = uint32(copy(s.input, input))
	s.Executions++
	s.Running = true
}

// Input returns the last input that began.
func (s Shared) Input() []byte { return s.input[:s.length] }
