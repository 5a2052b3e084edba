package finding

import (
	"context"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property/shrink"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// shortInput is the length up to which an input reads better written out than as a pattern.
	shortInput = 128
	// While a slow pattern is minimized, each candidate is timed at a size where it takes about this long.
	briefTiming = 20 * time.Millisecond
)

// minimizePattern replaces the finding's pattern by a simpler one that fails by the same bug, if it finds one in time.
// It checks that under the given limits. An input that turns out short is left without a pattern.
func (c *confirmation) minimizePattern(ctx context.Context, limits target.Limits) {
	f := c.finding
	limited, cancel := context.WithTimeout(ctx, MinimizeTime/2)
	defer cancel()
	var simplest replay.Pattern
	switch f.Sign() {
	case wire.Time:
		simplest = c.simplestSlow(limited)
	case wire.Stack:
		simplest = minimizePieces(limited, f.Pattern(), func(p replay.Pattern) bool {
			failure, _ := overflows(limited, c.runner, p) // An input that cannot run does not fail.
			return failure != nil && failure.Same(f.Failure)
		})
		simplest = shallowest(ctx, c.runner, simplest)
	default:
		fails := func(p replay.Pattern) bool { return c.failsAlike(limited, p.Expand()) }
		fewest := shrink.Uint(uint64(f.Repeat.Count), func(n uint64) bool { return fails(f.Pattern().Times(int(n))) })
		if simplest = f.Pattern().Times(int(fewest)); simplest.Len() <= shortInput {
			f.Input, f.Repeat = simplest.Expand(), nil
			return
		}
		simplest = minimizePieces(limited, simplest, fails)
	}
	if slices.Equal(simplest.Input, f.Input) && (f.Sign() != 0 || simplest.Repeat.Count == f.Repeat.Count) {
		return
	}
	c.runner.Limits = limits
	tried := *f
	tried.Input, tried.Repeat, tried.Reproduces = simplest.Input, simplest.Repeat, false
	outcome, _ := tried.run(ctx, c.runner, tried.Input)
	if failure := findSame(outcome.Failures, f.Failure); failure != nil {
		f.Input, f.Repeat, f.Failure = tried.Input, tried.Repeat, refresh(f.Failure, *failure)
	}
}

// simplestSlow keeps the candidates that are about as slow as the finding's pattern, at one size.
func (c *confirmation) simplestSlow(ctx context.Context) replay.Pattern {
	f := c.finding
	timing := f.Cost.Timings[slices.IndexFunc(f.Cost.Timings, func(t detect.Timing) bool { return t.CPU >= briefTiming })]
	order := meter.Order{Sign: wire.Stack, CPU: timing.CPU * 2 / 3}
	simplest := minimizePieces(ctx, f.Pattern().Times(timing.Repeats), func(p replay.Pattern) bool {
		_, reading, _ := c.runner.Measure(ctx, p.Expand(), order) // An input that cannot run is not slow.
		return reading != nil && reading.CPU > order.CPU
	})
	return simplest.Times(simplest.Repeat.Count * f.Repeat.Count / timing.Repeats)
}

// minimizePieces is [Minimize] for a pattern, whose pieces it takes for arguments. The candidates stay about as long.
func minimizePieces(ctx context.Context, p replay.Pattern, fails func(replay.Pattern) bool) replay.Pattern {
	var parts corpus.Entry
	for _, piece := range p.Pieces() {
		parts = append(parts, corpus.ValueOf(piece))
	}
	n, at := len(parts), p.Repeat.Arg
	join := func(parts corpus.Entry) (replay.Pattern, bool) {
		var pieces [][]byte
		for _, part := range parts[:n] {
			pieces = append(pieces, corpus.Entry{part}.Raw())
		}
		others := p
		others.Input = slices.Insert(slices.Clone(parts[n:]), at, p.Input[at])
		return others.WithPieces(pieces)
	}
	simplest, _ := join(Minimize(ctx, slices.Concat(parts, p.Input[:at], p.Input[at+1:]), func(parts corpus.Entry) bool {
		candidate, repeats := join(parts)
		return repeats && fails(candidate)
	}))
	return simplest
}
