package build

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// doctored returns a builder whose GOROOT holds only package testing, with one text replaced throughout.
func doctored(t *testing.T, old, replacement string) *Builder {
	t.Helper()
	if !wire.CanShare {
		t.Skip("gnaw's engine does not run on this system")
	}
	tool, err := toolchain.Find(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(tool.GOROOT, "src", "testing", "*.go"))
	tool.GOROOT = t.TempDir()
	dir := filepath.Join(tool.GOROOT, "src", "testing")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, path := range files {
		code, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), bytes.ReplaceAll(code, []byte(old), []byte(replacement)), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return &Builder{Tool: tool}
}

func TestAPatchThatDoesNotApplyIsSaid(t *testing.T) {
	for _, tt := range []struct{ old, replacement, want string }{
		{"func (c *common) log(", "func (c *common) write(", "no place to patch in common.log"},
		{"switch f.fstate.mode {", "switch f.mode() {", "no place to patch in F.Fuzz"},
		{"func (f *F) Fuzz(", "new syntax (", "fuzz.go:"},
	} {
		if _, err := doctored(t, tt.old, tt.replacement).workerOverlay(); !errors.Is(err, ErrNoPatch) || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("with %q: %v; want ErrNoPatch and %q", tt.replacement, err, tt.want)
		}
	}
	old := &Builder{Tool: &toolchain.Tool{Version: "go1.18.10"}}
	if _, err := old.workerOverlay(); !errors.Is(err, ErrNoPatch) {
		t.Errorf("on Go 1.18: %v; want ErrNoPatch", err)
	}
}

func TestAnUnknownMethodTakesTheSlowPath(t *testing.T) {
	const helper = "func (c *common) Helper() {"
	overlay, err := doctored(t, helper, "func (t *T) Novel() {}\n"+helper).workerOverlay()
	if err != nil {
		t.Fatal(err)
	}
	var all []byte
	for path, code := range overlay {
		all = append(all, code...)
		// Tracebacks and the log's positions rely on this.
		before, err := os.ReadFile(path)
		if err == nil && bytes.Count(before, []byte("\n")) != bytes.Count(code, []byte("\n")) {
			t.Errorf("the patch moves the lines of %s", path)
		}
	}
	for _, want := range []string{"Novel() { gnawDirty.Store(true);}", helper + "\n"} {
		if !bytes.Contains(all, []byte(want)) {
			t.Errorf("the patched package lacks %q", want)
		}
	}
}
