package replay

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
)

// RequireUnskipped returns an error if the target skips its seeds from f.Add and all the inputs, as one does that lacks
// its database. It follows a run, and passes over the inputs that have other types than that run's.
func (r *Runner) RequireUnskipped(ctx context.Context, inputs []corpus.Entry) error {
	last, err := corpus.ReadFile(filepath.Join(r.corpusDir(), entryName))
	for _, input := range inputs {
		if err == nil && slices.Equal(input.Types(), last.Types()) {
			_, err = corpus.Write(r.corpusDir(), input)
		}
	}
	defer func() { _ = errors.Join(os.RemoveAll(r.corpusDir()), os.Mkdir(r.corpusDir(), 0o777)) }() // The next run says so.
	if err != nil {
		return r.ws.Store.Unusable(err)
	}
	passed := newWatch("--- PASS: " + r.target.Name + "/")
	spec := r.process(".")
	spec.Tee = passed
	result, err := proc.Run(ctx, spec, r.Limits.SetupTime())
	if err != nil || passed.found || result.Code != 0 || strings.Count(result.Output, "--- SKIP: "+r.target.Name+"/") < 2 {
		return cmp.Or(context.Cause(ctx), err)
	}
	return errors.New("the target skips its seeds and its corpus too, so nothing shows that the bug is fixed")
}
