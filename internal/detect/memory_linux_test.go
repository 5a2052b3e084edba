package detect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// Which of the runtime's threads first meets the limit is chance, so no input provokes these tracebacks at will.
func TestMemoryRefusedToTheRuntime(t *testing.T) {
	const (
		source = "package p\n\nfunc Wait() { select {} }\n\nfunc Hoard() { _ = make([]byte, 1<<40) }\n"

		fault  = "SIGSEGV: segmentation violation\nPC=0x1 m=0 sigcode=1 addr=0x0\n\n"
		abort  = "SIGABRT: abort\nPC=0x1 m=0 sigcode=0\n\n"
		thread = "runtime/cgo: pthread_create failed: Resource temporarily unavailable\n"

		queue   = "goroutine 0 [idle]:\nruntime.(*spanQueue).tryDrain(0x1)\n\t/goroot/src/runtime/mgc.go:1 +0x1\n\n"
		scan    = "goroutine 0 [idle]:\nruntime.scanobject(0x1)\n\t/goroot/src/runtime/mgc.go:1 +0x1\n\n"
		waiting = "goroutine 6 [select]:\np.Wait()\n\tROOT/p.go:3 +0x1\n\n"
		growing = "goroutine 7 [copystack]:\np.Hoard()\n\tROOT/p.go:5 +0x1\n\n"
		input   = "goroutine 8 [semacquire]:\np.Hoard()\n\tROOT/p.go:5 +0x1\n" +
			"testing.tRunner(0x1)\n\t/goroot/src/testing/testing.go:1 +0x1\n\n"
		unseen = "goroutine 8 [running]:\n\tgoroutine running on other thread; stack unavailable\n\n"
	)
	nested := func(elided string) string {
		return "fatal error: out of memory\n\ngoroutine 7 [running]:\n" + strings.Repeat("p.Hoard()\n\tROOT/p.go:5 +0x1\n", 50) +
			"..." + elided + " frames elided...\n" + strings.Repeat("p.Hoard()\n\tROOT/p.go:5 +0x1\n", 50) + "\n"
	}
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	diagnoser := detect.NewDiagnoser(&toolchain.Tool{Root: root, GOROOT: "/goroot"})
	for _, tt := range []struct{ name, output, title string }{
		{"the collector says so", "fatal error: runtime: cannot allocate memory\n\n" + scan + waiting + input, "out of memory in p.Hoard"},
		{"the collector faults", fault + queue + waiting + input, "out of memory in p.Hoard"},
		{"no thread starts", thread + abort + scan + waiting + input, "out of memory in p.Hoard"},
		{"a stack cannot grow", "fatal error: out of memory\n\n" + growing + waiting, "out of memory in p.Hoard"},
		{"the input shows no stack", fault + queue + waiting + unseen, "out of memory"},
		{"a nested input takes it", nested("120"), "out of memory in p.Hoard"},
		{"a recursion has no end", nested("2400000"), "stack overflow in p.Hoard"},
		{"another fault", fault + scan + input, "SIGSEGV: segmentation violation in p.Hoard"},
		{"another abort", abort + scan + input, "SIGABRT: abort in p.Hoard"},
		{"an echo before a panic", thread + abort + "panic: no\n\n" + input, "no in p.Hoard"},
	} {
		c := diagnoser.Diagnose(detect.Run{Target: target.Target{Dir: root}, Result: proc.Result{Output: strings.ReplaceAll(tt.output, "ROOT", root), Code: 2}})[0]
		if c.Title != tt.title || (c.Kind == "memory") != strings.HasPrefix(tt.title, "out of memory") {
			t.Errorf("%s: got %s %q, want %q", tt.name, c.Kind, c.Title, tt.title)
		}
	}
}
