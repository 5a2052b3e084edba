package build

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

const installLibFuzzer = "on Debian 12, `sudo apt-get install clang libclang-rt-14-dev` installs clang and libFuzzer"

// A Linker joins Go's archives with libFuzzer. It is safe for concurrent use.
type Linker struct {
	command []string
	engine  []string
}

// NewLinker returns the linker that $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE describe, with further flags.
// As in a shell, each variable may hold several words.
func NewLinker(flags ...string) (*Linker, error) {
	words := func(name, otherwise string) []string {
		return strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv(name)), otherwise))
	}
	l := &Linker{
		command: slices.Concat(words("CXX", "clang++"), words("CXXFLAGS", ""), flags),
		engine:  words("LIB_FUZZING_ENGINE", "-fsanitize=fuzzer"),
	}
	if _, err := exec.LookPath(l.command[0]); err != nil {
		return nil, fmt.Errorf("%s is not on PATH: %s", l.command[0], installLibFuzzer)
	}
	return l, nil
}

// LibFuzzer returns a libFuzzer binary of the target's package. It is a real test binary whose main is called later.
func (b *Builder) LibFuzzer(ctx context.Context, t target.Target, l *Linker) (Template, error) {
	withCgo := *b
	withCgo.Tool = b.Tool.WithEnv("CGO_ENABLED=1")
	archive, err := withCgo.Build(ctx, t, Recipe{
		Name:    "libfuzzer",
		Flags:   append(instrumentFlags(), "-buildmode=c-archive"),
		Tags:    []string{"libfuzzer"},
		Overlay: func() (Overlay, error) { return b.templateOverlay("libfuzzer") },
	})
	if err != nil {
		return "", err
	}
	binary, err := b.once(binaryKey{recipe: "link", pkg: archive}, func() (string, error) { return l.link(ctx, archive) })
	return Template(binary), err
}

func (l *Linker) link(ctx context.Context, archive string) (string, error) {
	entry, err := glue.ReadFile("glue/libfuzzer.cc.txt")
	if err != nil {
		return "", err
	}
	binary := archive + ".libfuzzer"
	cmd := proc.Command(ctx, l.command[0], slices.Concat(l.command[1:],
		[]string{"-x", "c++", "-", "-x", "none", archive}, l.engine,
		// The resolver library serves package net.
		[]string{"-Wl,--wrap=main", "-lresolv", "-o", binary})...)
	cmd.Stdin = bytes.NewReader(entry)
	output, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return binary, nil
	case bytes.Contains(output, []byte("cannot find")) && bytes.Contains(output, []byte("libclang_rt.")):
		return "", fmt.Errorf("%s has no libFuzzer: %s\n%s", l.command[0], installLibFuzzer, output)
	}
	return "", fmt.Errorf("linking with %s: %w\n%s", l.command[0], err, output)
}
