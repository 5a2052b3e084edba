package proc

import (
	"bytes"
	"fmt"
	"testing"
)

func TestTailKeepsTheEnd(t *testing.T) {
	var all bytes.Buffer
	var kept tail
	for i := range 1000 {
		line := fmt.Appendf(nil, "%*d\n", 10*i, i)
		all.Write(line)
		fmt.Fprintf(&kept, "%s", line)
		if len(kept.buf) > 2*MaxOutput+len(line) {
			t.Fatalf("it holds %d bytes", len(kept.buf))
		}
	}
	if want := all.String()[all.Len()-MaxOutput:]; kept.String() != want {
		t.Errorf("it kept %d bytes, which are not the last %d", len(kept.String()), MaxOutput)
	}
}
