package mutation

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

func TestClassifyEveryWantOfMemoryAlike(t *testing.T) {
	for _, output := range []string{
		"fatal error: runtime: out of memory\n",
		"runtime/cgo: pthread_create failed: Resource temporarily unavailable\nSIGABRT: abort\n",
		"SIGSEGV: segmentation violation\nPC=0x1 m=0 sigcode=1 addr=0x0\n\ngoroutine 0 [idle]:\nruntime.(*spanQueue).tryDrain(0x1)\n",
	} {
		if o := classify(proc.Result{Output: output, Code: 2}); o.kind != overLimit || o.reason != "it ran out of memory" {
			t.Errorf("%q: got kind %v because %q, want it to have run out of memory", output, o.kind, o.reason)
		}
	}
}
