package wire

import (
	"sync/atomic"
	"unsafe"
)

// A Board is the memory that gnaw shares with one worker. It outlives a worker that dies or hangs, and so still holds
// the input that did it.
type Board struct {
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

// BoardSize returns the size of a board for inputs of up to n bytes.
func BoardSize(n int) int { return headerSize + n }

// NewBoard returns the board in mem, which must be aligned to eight bytes.
func NewBoard(mem []byte) Board {
	return Board{header: (*header)(unsafe.Pointer(&mem[0])), input: mem[headerSize:]}
}

// Begin posts the input that is about to run.
func (b Board) Begin(input []byte) {
	b.length = uint32(copy(b.input, input))
	b.Executions++
	b.Running = true
}

// Input returns the last input that was posted.
func (b Board) Input() []byte { return b.input[:b.length] }
