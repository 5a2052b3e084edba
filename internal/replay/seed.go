package replay

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
)

// ErrHiddenSeed means that a seed ran, but not through the wrapper that writes down its values.
var ErrHiddenSeed = errors.New("its values cannot be read because f.Fuzz is called in another package")

// Seeds returns the values of every call of f.Add.
func (r *Runner) Seeds(ctx context.Context) ([]corpus.Entry, error) {
	var seeds []corpus.Entry
	for {
		name := fmt.Sprint(SeedPrefix, len(seeds))
		if b, err := r.runBatch(ctx, nil, name+"$", hurriedTimeout); err != nil || b.Started == 0 {
			return seeds, err
		}
		seed, err := r.Seed(ctx, name)
		if err != nil {
			return nil, err
		}
		seeds = append(seeds, seed)
	}
}

// Seed returns the values of a seed from f.Add, which has a name such as seed#1, by running it. The runner clips its
// inputs from then on.
func (r *Runner) Seed(ctx context.Context, name string) (corpus.Entry, error) {
	if err := r.Clip(ctx); err != nil {
		return nil, err
	}
	path := filepath.Join(r.Scratch(), "arguments")
	r.Env = append(r.Env, build.ArgumentsEnv+"="+path)
	if _, err := r.run(ctx, name, nil); err != nil {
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
