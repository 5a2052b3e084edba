package replay

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func input(what string, n uint8) corpus.Entry {
	return corpus.Entry{corpus.ValueOf(what), corpus.ValueOf(n)}
}

func TestRunner(t *testing.T) {
	ctx := t.Context()
	ws, err := workspace.Open(ctx, workspace.Options{Dir: "testdata/m", Store: t.TempDir(), Access: workspace.Build})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	listing, err := target.Find(ctx, ws.Tool, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := New(ctx, ws, listing.Targets[0], target.Conditions{})
	if err != nil {
		t.Fatal(err)
	}
	with := func(env string) *Runner {
		other := *runner
		other.Env = []string{env}
		return &other
	}

	t.Run("one input", func(t *testing.T) {
		for what, want := range map[string]string{"pass": "", "skip": "", "fail": "failed in m.FuzzDo", "exit": "exit status 3"} {
			o, err := runner.Run(ctx, input(what, 0))
			var title string
			if len(o.Failures) > 0 {
				title = o.Failures[0].Title
			}
			if err != nil || title != want || o.Skipped != (what == "skip") {
				t.Errorf("%s gives %+v, %v; want the title %q", what, o, err, want)
			}
		}
	})
	t.Run("an input that does not run is an error", func(t *testing.T) {
		if _, err := runner.Run(ctx, corpus.Entry{corpus.ValueOf(1)}); !errors.Is(err, ErrMismatch) {
			t.Errorf("of other types: %v", err)
		}
		if _, err := with("SETUP=fail").Run(ctx, input("pass", 0)); err == nil || !strings.Contains(err.Error(), "no database") {
			t.Errorf("after a set-up that fails: %v", err)
		}
	})
	t.Run("the signature and the seeds", func(t *testing.T) {
		if got, err := runner.Signature(ctx); err != nil || !slices.Equal(got, arg.Signature{arg.String, arg.Uint8}) {
			t.Errorf("the signature is %v, %v", got, err)
		}
		want := []corpus.Entry{input("pass", 1), input("exit", 2)}
		if got, err := runner.Seeds(ctx); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("the seeds are %v, %v; want %v", got, err, want)
		}
	})
	t.Run("an input that ends the process costs no other its verdict", func(t *testing.T) {
		var tally Tally
		inputs := []corpus.Entry{input("pass", 0), input("fail", 0), input("exit", 0), {corpus.ValueOf(1)}, input("skip", 0), input("pass", 1)}
		err := runner.RunAll(ctx, inputs, &tally)
		if err != nil || tally.Passed != 2 || tally.Skipped != 1 || tally.Unfit != 1 || len(tally.Failed) != 2 {
			t.Errorf("got %+v, %v", tally, err)
		}
	})
	t.Run("a target that skips everything", func(t *testing.T) {
		if err := with("SETUP=skip").RequireUnskipped(ctx, []corpus.Entry{input("pass", 0)}); err == nil {
			t.Error("it is taken to run")
		}
	})
}
