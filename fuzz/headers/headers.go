// Package headers lets a property draw the consumer of
// github.com/AdaLogics/go-fuzz-headers, so that a harness written for it moves
// into fuzz.Check unchanged. New code is better served by fuzz.Struct.
//
// A consumer's GenerateStruct reaches less than fuzz.Struct. Its signed integers and uint64s are 0 to 255, its pointers
// are never nil, it leaves arrays, complex numbers and interfaces zero, and a string without a valid 32-bit length
// fails the whole struct. A failure shows the consumer's bytes, and not the value.
package headers

import (
	gofuzzheaders "github.com/AdaLogics/go-fuzz-headers"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// Consumer generates consumers of up to maxLen bytes, and shrinks those bytes.
// A consumer reports an error when they run out: pass that to [fuzz.T.Assume], or return.
func Consumer(maxLen int) fuzz.Gen[*gofuzzheaders.ConsumeFuzzer] {
	return fuzz.Map(fuzz.Bytes(0, maxLen), gofuzzheaders.NewConsumer)
}
