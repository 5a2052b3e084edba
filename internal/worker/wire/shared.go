package wire

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/schedule"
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
	Failed     uint64
	Tried      uint32 // inputs begun from the turn's Try
	Running    bool   // an input is in flight
	length     uint32

	PumpedRuns uint64 // begun, which are not among the Executions
	// The last input's [arg.Repeat], which must hold no pointer here. It has none if the count is zero.
	repeatedArg, repeats, nSpans int
	spans                        [MaxSpans]arg.Span

	nSwitches int // of the last input's schedule
	switches  [schedule.MaxSwitches][2]int

	// Attempts passes from a worker that died to the next, which would otherwise try the same at once and die too.
	Attempts Attempts
}

// MaxSpans is how many places of an input are repeated together: an opener and its closer.
const MaxSpans = 2

// Attempts counts, by hash, what has been tried how often.
type Attempts struct {
	Comparisons [1 << 16]uint8 // to satisfy
	Loops       [1 << 16]uint8 // to time
}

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
	s.Running, s.repeats = true, 0
}

// BeginPumped records that the long form of an input is about to run.
func (s Shared) BeginPumped(input []byte, r arg.Repeat) {
	s.length = uint32(copy(s.input, input))
	s.repeatedArg, s.repeats, s.nSpans = r.Arg, r.Count, copy(s.spans[:], r.Spans)
	s.PumpedRuns++
	s.Running = true
}

// SetSchedule records the schedule of the input that is about to run.
func (s Shared) SetSchedule(switches schedule.Schedule) { s.nSwitches = copy(s.switches[:], switches) }

// Schedule returns a copy of it.
func (s Shared) Schedule() *Schedule { return &Schedule{slices.Clone(s.switches[:s.nSwitches])} }

// IsPumped reports whether the last input that began was repeated.
func (s Shared) IsPumped() bool { return s.repeats > 0 }

// Repeat returns how, or nil if it was not.
func (s Shared) Repeat() *arg.Repeat {
	if !s.IsPumped() {
		return nil
	}
	return &arg.Repeat{Arg: s.repeatedArg, Spans: slices.Clone(s.spans[:s.nSpans]), Count: s.repeats}
}

// Input returns the last input that began.
func (s Shared) Input() []byte { return s.input[:s.length] }
