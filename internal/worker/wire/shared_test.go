//go:build unix

package wire

import (
	"os"
	"path/filepath"
	"testing"
)

func TestBothEndsSeeTheSharedMemory(t *testing.T) {
	const longest = "12345678"
	file, err := os.Create(filepath.Join(t.TempDir(), "shared"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(int64(SharedSize(len(longest)))); err != nil {
		t.Fatal(err)
	}
	open := func() Shared {
		mem, unmap, err := Map(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = unmap() })
		return NewShared(mem)
	}
	gnaw, worker := open(), open()

	for i, input := range []string{longest, "ab", ""} {
		worker.Begin([]byte(input))
		if string(gnaw.Input()) != input || int(gnaw.Executions) != i+1 || !gnaw.Running {
			t.Errorf("after %q, gnaw sees %q as input %d, running: %v", input, gnaw.Input(), gnaw.Executions, gnaw.Running)
		}
	}
	if gnaw.Stop.Store(true); !worker.Stop.Load() {
		t.Error("the worker does not see Stop")
	}
	if gnaw.Attempts != (Attempts{}) {
		t.Error("an input has overwritten the attempts")
	}
}
