package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// tooManyValues is more arguments than package reflect can pass.
const tooManyValues = 129

// Signature returns the types that the target takes. They may be known only at run time, so it offers the binary
// inputs that do not fit, and reads what Go says that it wants: first how many values, then which.
func (r *Runner) Signature(ctx context.Context) (arg.Signature, error) {
	wanted := func(bools int) (string, error) {
		_, err := r.Run(ctx, slices.Repeat(corpus.Entry{corpus.ValueOf(false)}, bools))
		if !errors.Is(err, ErrMismatch) {
			return strings.Repeat("bool ", bools), err
		}
		_, want, _ := strings.Cut(err.Error(), ", want ")
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(want), "["), "]"), nil
	}
	count, err := wanted(tooManyValues)
	if err != nil {
		return nil, err
	}
	n, err := strconv.Atoi(count)
	if err != nil {
		return nil, fmt.Errorf("cannot tell the arguments of %s: its f.Add does not fit its f.Fuzz", r.target.Key)
	}
	names, err := wanted(n)
	if err != nil {
		return nil, err
	}
	var s arg.Signature
	for name := range strings.FieldsSeq(names) {
		kind, ok := arg.KindNamed(name)
		if !ok {
			return nil, fmt.Errorf("cannot tell the arguments of %s from %q", r.target.Key, names)
		}
		s = append(s, kind)
	}
	return s, nil
}
