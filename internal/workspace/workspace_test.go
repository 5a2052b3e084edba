package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEachAccessTakesNoMoreThanItNeeds(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	open := func(access Access) (*Workspace, error) {
		return Open(t.Context(), Options{Store: dir, Access: access, Command: "run"})
	}
	if _, err := open(Read); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("reading made the store")
	}

	writer, err := open(Write)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := open(Write); err == nil {
		t.Error("two commands write at once")
	}
	builder, err := open(Build)
	if err != nil {
		t.Fatalf("building waits for a writer: %v", err)
	}
	defer builder.Close()

	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(writer.Scratch); err == nil {
		t.Error("the scratch directory outlives its workspace")
	}
	if writer, err = open(Write); err != nil {
		t.Fatalf("the lock outlives its workspace: %v", err)
	}
	writer.Close()
}
