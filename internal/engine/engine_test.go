package engine

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

func TestOpenerFallsBackOnlyWhereThePatchDoesNotApply(t *testing.T) {
	defer func(e Engine) { Go = e }(Go)
	Go.Open = func(context.Context, Job) (Fuzzer, error) { return new(goFuzzer), nil }
	for _, tt := range []struct {
		opening      error
		engine, fail string
		warnings     int
	}{
		{nil, "first", "", 0},
		{errors.New("does not build"), "first", "does not build", 0},
		{fmt.Errorf("%w: too old", build.ErrNoPatch), "go", "", 1},
	} {
		o := Opener{Engine: Engine{Name: "first", Open: func(context.Context, Job) (Fuzzer, error) { return nil, tt.opening }}}
		var warned []string
		for range 2 {
			_, e, err := o.Open(t.Context(), Job{Warn: func(text string) { warned = append(warned, text) }})
			if wantError(t, err, tt.fail); e.Name != tt.engine {
				t.Errorf("after %v: the engine is %s, want %s", tt.opening, e.Name, tt.engine)
			}
		}
		if len(warned) != tt.warnings {
			t.Errorf("after %v: warned %q", tt.opening, warned)
		}
	}
}
