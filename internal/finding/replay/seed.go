package replay

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

// ErrHiddenSeed means that a seed ran, but not through the wrapper that writes down its values.
var ErrHiddenSeed = errors.New("its values cannot be read because f.Fuzz is called in another package")

// Seeds returns the values of every call of f.Add.
func (r *Runner) Seeds(ctx context.Context) ([]corpus.Entry, error) {
	var seeds []corpus.Entry
	for {
		seed, err := r.shortened().Seed(ctx, fmt.Sprint(testrun.SeedPrefix, len(seeds)))
		if err != nil || seed == nil {
			return seeds, err
		}
		seeds = append(seeds, seed)
	}
}

// Seed returns the values of a seed from f.Add, which has a name such as seed#1, by running it. It returns nil if
// there is no such seed.
func (r *Runner) Seed(ctx context.Context, name string) (corpus.Entry, error) {
	wrapped, path := *r, r.Scratch("arguments")
	wrapped.Env = append(slices.Clip(r.Env), build.ArgumentsEnv+"="+path)
	if err := errors.Join(wrapped.Clip(ctx), os.RemoveAll(path)); err != nil {
		return nil, err
	}
	if result, err := wrapped.Process(ctx, nil, name+"$"); err != nil || result.Started == 0 {
		return nil, err
	}
	lines, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, ErrHiddenSeed)
	}
	var e corpus.Entry
	for line := range strings.Lines(string(lines)) {
		typ, digits, _ := strings.Cut(line, " ")
		raw, err := hex.DecodeString(strings.TrimSpace(digits))
		if err != nil {
			return nil, err
		}
		value, err := corpus.FromRaw(raw, typ)
		if err != nil {
			return nil, err
		}
		e = append(e, value...)
	}
	return e, nil
}
