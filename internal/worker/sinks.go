package worker

import (
	"errors"
	"hash/maphash"
	"math/bits"
	"path"
	"strings"
	"sync"
	"unsafe"

	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// Code that uses fewTexts or fewer paths, commands and statements most likely has them as constants.
const fewTexts = 16

// sinks notices the inputs whose text gets into a call, and those whose arithmetic wraps. Any goroutine may call see.
type sinks struct {
	wanted wire.Sign
	input  *[]byte // in flight

	mu    sync.Mutex
	signs wire.Sign // since the last look
	seed  maphash.Seed
	texts map[uint64]bool
	wraps map[string]uint // how often each expression has
}

func newSinks(wanted wire.Sign, input *[]byte) *sinks {
	s := &sinks{wanted: wanted, input: input, seed: maphash.MakeSeed(), texts: map[uint64]bool{}, wraps: map[string]uint{}}
	if sink.Hook != nil && wanted&wire.AtSinks != 0 {
		*sink.Hook = s.see
	}
	return s
}

var errMarked = errors.New("gnaw stopped a call that holds its marker")

func (s *sinks) see(op, text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case op == sink.Wrap:
		// Each look at a sign slows the next thousands of runs.
		expression, _, _ := strings.Cut(text, "\x00")
		if s.wraps[expression]++; s.wraps[expression] < closeLooks/32 || bits.OnesCount(s.wraps[expression]) == 1 {
			s.signs |= wire.Overflow
		}
	case strings.Contains(text, sink.Marker):
		return errMarked
	case s.wanted&wire.Escape != 0 && s.mayBeFromInput(op, text):
		s.signs |= wire.Escape
	}
	return nil
}

// mayBeFromInput spares the targets that only read their own files the building of a binary to measure them in.
func (s *sinks) mayBeFromInput(op, text string) bool {
	input := unsafe.String(unsafe.SliceData(*s.input), len(*s.input))
	switch op {
	case sink.Exec:
		if _, isShell := sink.Script(text); !isShell {
			return false
		}
	case sink.SQL:
	default:
		if sink.MayBeArchive(input) {
			return true
		}
		if name, _, _ := strings.Cut(path.Base(text), "."); name == "" || !strings.Contains(input, name) {
			return false
		}
	}
	if len(s.texts) <= fewTexts {
		s.texts[maphash.String(s.seed, text)] = true
	}
	return len(s.texts) > fewTexts
}

// take returns the signs since its last call.
func (s *sinks) take() (signs wire.Sign) {
	s.mu.Lock()
	defer s.mu.Unlock()
	signs, s.signs = s.signs, 0
	return signs
}
