package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// raceShadow is how many times a program's memory the race detector maps in all, and raceTables what it maps besides.
const (
	raceShadow = 4
	raceTables = 1 << 30
)

// Process describes a run of one of the builder's binaries under the given limits, such that package detect can read
// its failures. As under `go test`, it starts in its package's directory, with the toolchain first on PATH.
func (b *Builder) Process(binary, dir string, limits target.Limits, args ...string) proc.Spec {
	s := proc.Spec{
		Path:    binary,
		Dir:     dir,
		Args:    []string{"-test.paniconexit0"},
		Env:     []string{"GOTRACEBACK=single", b.pathEnv(), b.readable(dir)},
		Memory:  limits.Memory,
		Prepare: b.variant.BeforeRun,
	}
	if b.Tool.AtLeast("go1.21") {
		s.Args = append(s.Args, "-test.fullpath")
	}
	if b.Tool.Options.Race || slices.Contains(strings.Fields(b.Tool.Flags), "-race") {
		// The detector reports each race once, so the process must end while the input that did it is known.
		s.Env = append(s.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
		s.Memory = raceShadow*s.Memory + raceTables
	}
	s.Args = append(s.Args, args...)
	return s
}

// pathEnv returns a PATH variable that has the toolchain first.
func (b *Builder) pathEnv() string {
	return "PATH=" + filepath.Join(b.Tool.GOROOT, "bin") + string(os.PathListSeparator) + os.Getenv("PATH")
}
