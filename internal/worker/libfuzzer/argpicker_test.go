package libfuzzer_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/libfuzzer"
)

func TestArgPicker(t *testing.T) {
	const input = "\x02\x00\x00\x00\x07abcde" // "ab", int8(7), "cde"
	for _, tt := range []struct {
		name, input string
		limit       int
		seed        uint
		part        string // what libFuzzer sees
		partLimit   int
		want        string // after it has put "xyz" there
	}{
		{"first string", input, 16, 0, "ab", 8, "\x03\x00\x00\x00\x07xyzcde"},
		{"last string", input, 16, 5, "cde", 9, "\x02\x00\x00\x00\x07abxyz"},
		{"number", input, 16, 1, input, 16, "xyz"},
		{"no room", input, 10, 0, input, 10, "xyz"},
		{"being minimized", input, 9, 0, input, 9, "xyz"},
		{"short header", "", 8, 0, "", 3, "\x03\x00\x00\x00\x00xyz"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			picker := libfuzzer.ArgPicker{Signature: arg.Signature{arg.String, arg.Int8, arg.Bytes}}
			buffer := make([]byte, max(tt.limit, len(tt.input)))
			size, limit := picker.Extract(buffer, copy(buffer, tt.input), tt.limit, tt.seed)
			if string(buffer[:size]) != tt.part || limit != tt.partLimit {
				t.Errorf("opened %q up to %d, want %q up to %d", buffer[:size], limit, tt.part, tt.partLimit)
			}
			if size = picker.Restore(buffer, copy(buffer, "xyz")); string(buffer[:size]) != tt.want {
				t.Errorf("closed %q, want %q", buffer[:size], tt.want)
			}
		})
	}
}
