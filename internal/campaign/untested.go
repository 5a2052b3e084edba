package campaign

import (
	"context"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

const httpfuzzPath = "github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"

// warnUntested names the HTTP operations that no input of a run's corpus got into, as when credentials are missing.
// It only adds to the result, so what keeps it from asking is no error.
func (c *campaign) warnUntested(ctx context.Context) {
	args := []string{"-test", "--"}
	for _, r := range c.runs {
		if r.target.Draft == nil {
			args = append(args, r.Package)
		}
	}
	if len(args) == 2 {
		return
	}
	packages, _ := c.ws.Tool.List(ctx, args...)
	for _, r := range c.runs {
		if r.fuzzer == nil || !slices.ContainsFunc(packages, func(p toolchain.Package) bool {
			return p.ImportPath == r.Package+".test" && slices.Contains(p.Deps, httpfuzzPath)
		}) {
			continue
		}
		runner, err := replay.New(ctx, c.ws, r.target, c.Conditions)
		if err != nil {
			continue
		}
		reply, _ := runner.Survey(ctx, r.fuzzer.Corpus())
		for _, warning := range reply.Warnings {
			c.observer.Warn(r.Key.String() + ": " + warning)
		}
		_ = runner.Close() // The workspace removes what is left.
	}
}
