package ossfuzz

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/libfuzzer"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// RawInputs holds raw inputs by the names that libFuzzer and go-fuzz give their files.
type RawInputs map[string][]byte

// RawName returns the name of a raw input's file.
func RawName(input []byte) string { return fmt.Sprintf("%x", sha1.Sum(input)) }

// Add adds an input.
func (r RawInputs) Add(input []byte) { r[RawName(input)] = input }

// Write writes a file for each input, and makes the directory if need be.
func (r RawInputs) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, input := range r {
		if err := os.WriteFile(filepath.Join(dir, name), input, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// A Description is what a libFuzzer binary says of its target once the set-up has run.
type Description wire.Hello

// Describe runs a binary as far as f.Fuzz, and no input. The arguments are for the test.
func Describe(ctx context.Context, ws *workspace.Workspace, binary string, limits target.Limits, args []string) (Description, error) {
	dir, err := os.MkdirTemp(ws.Scratch, "describe-")
	if err != nil {
		return Description{}, ws.Store.Unusable(err)
	}
	path := filepath.Join(dir, "hello")
	spec := proc.Spec{Path: binary, Args: append([]string{"-help=1", libfuzzer.RestFlag}, args...), Env: []string{libfuzzer.DescribeEnv + "=" + path}}
	result, err := testrun.Run(ctx, spec, testrun.Options{Timeout: limits.SetupTime()})
	if err != nil {
		return Description{}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Description{}, testrun.SetupError(result.Result)
	}
	var d Description
	if err = gob.NewDecoder(bytes.NewReader(data)).Decode(&d); err == nil && d.Problem != "" {
		err = errors.New(d.Problem)
	}
	return d, err
}

// Inputs returns the seeds together with the given files. It warns about each file that has other types than the target.
func (d Description) Inputs(files []corpus.File, warn func(string)) RawInputs {
	inputs := RawInputs{}
	for _, seed := range d.Seeds {
		inputs.Add(seed)
	}
	for _, f := range files {
		if slices.Equal(f.Entry.Types(), d.Signature.Names()) {
			inputs.Add(f.Entry.Raw())
		} else {
			warn(fmt.Sprintf("skipping %s: its target takes %v", f.Path, d.Signature))
		}
	}
	return inputs
}

// Flags returns libFuzzer's flags for the limits, without their dashes. A zero MaxLen leaves the length to libFuzzer.
func (d Description) Flags(l target.Limits) []string {
	flags := []string{
		fmt.Sprintf("timeout=%d", Seconds(l.Timeout)),
		fmt.Sprintf("rss_limit_mb=%d", l.Memory>>20),
		// It would count what Go's runtime allocates for each new thread, and run those inputs again.
		"detect_leaks=0",
	}
	if l.MaxLen > 0 {
		flags = append(flags, fmt.Sprintf("max_len=%d", l.MaxLen+d.Signature.Overhead()))
	}
	return flags
}

// Seconds rounds a duration up to the whole seconds that other fuzzers take.
func Seconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }

// Dictionary returns a dictionary file of the given tokens and of the literals in the target's source.
func Dictionary(ctx context.Context, ws *workspace.Workspace, t target.Target, tokens [][]byte) ([]byte, error) {
	source, err := dict.FromSource(ctx, ws.Tool, t)
	// libFuzzer refuses a file that is empty.
	header := "# Tokens for " + t.String() + "\n"
	return append([]byte(header), dict.Format(slices.Concat(tokens, source.Tokens))...), err
}
