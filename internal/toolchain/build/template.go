package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// blankStamp is the placeholder that [Template.Stamp] overwrites. It has room for a name and any path of Linux.
var blankStamp = "gnaw's blank stamp" + strings.Repeat("\x00", 5<<10)

// A Template is the path of a binary for libFuzzer or OSS-Fuzz. It holds all the targets of a package, and runs none
// until the name of one is written into a copy. That saves linking once for each target.
type Template string

// Stamp writes a copy of the binary that runs the named target in dir. A relative dir starts at the copy's own
// directory, so the two can be moved together.
func (t Template) Stamp(path, name, dir string) error {
	binary, err := os.ReadFile(string(t))
	if err != nil {
		return err
	}
	stamp := name + "\x00" + dir + "\x00"
	at := bytes.Index(binary, []byte(blankStamp))
	if at < 0 || len(stamp) > len(blankStamp) {
		return fmt.Errorf("%s has no room for the name and directory of %s", t, name)
	}
	copy(binary[at:], stamp)
	// A file that is there already may be running, or may not be executable.
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, binary, 0o777)
}

// Coverage returns a binary that runs the raw inputs in $FUZZ_CORPUS_DIR, and counts the statements of the given module.
func (b *Builder) Coverage(ctx context.Context, t target.Target, module string) (Template, error) {
	binary, err := b.Build(ctx, t, Recipe{
		Name:    "oss-coverage",
		Flags:   []string{"-covermode=atomic", "-coverpkg=" + module + "/..."},
		Overlay: func() (Overlay, error) { return b.templateOverlay("coverage") },
	})
	return Template(binary), err
}

// templateOverlay patches package testing as for a worker, and lets the named glue take the target from there.
func (b *Builder) templateOverlay(glue string) (Overlay, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("binaries for libFuzzer can be built only on Linux")
	}
	overlay, err := b.workerOverlay()
	if err != nil {
		// No other engine can stand in, so this is no ErrNoPatch.
		return nil, errors.New("cannot build for libFuzzer: " + strings.TrimPrefix(err.Error(), ErrNoPatch.Error()+": "))
	}
	delete(overlay, b.stdPath("internal/fuzz/trace.go"))
	overlay[b.stdPath("testing/internal/testdeps/gnaw.go")] = glueFile(glue)
	overlay[b.stdPath(workerRoot+"worker/stamp/stamp.go")] =
		bytes.Replace(glueFile("stamp"), []byte(`"BLANK"`), []byte(strconv.Quote(blankStamp)), 1)
	return overlay, nil
}
