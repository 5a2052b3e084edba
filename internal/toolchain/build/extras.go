package build

import (
	"context"
	"maps"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/overflow"
)

// Extras are what a worker or a metered binary can have besides. Each makes Go compile more packages again.
type Extras struct {
	Sinks     bool // it sees the paths, commands and statements that the code uses; a worker always does
	Overflow  bool // it checks the module's signed arithmetic, which needs Sinks
	Schedules bool // it decides the order of goroutines
}

// with returns a recipe that has the extras too. Its packages outside the standard library get the compiler flags that
// are given, and those that the extras need.
func (b *Builder) with(ctx context.Context, t target.Target, r Recipe, x Extras, gcflags string) Recipe {
	r.extras = x
	if x.Schedules {
		// Only the last -gcflags that matches a package counts.
		r.Flags = append([]string{"-gcflags=all=" + gcflags + " " + noIntrinsics, "-gcflags=std=" + gcflags}, r.Flags[min(1, len(r.Flags)):]...)
	}
	if x.Overflow && gcflags != "" {
		r.Flags = append(r.Flags, "-gcflags=.../"+overflow.Package+"=")
	}
	own := r.Overlay
	r.Overlay = func() (Overlay, error) {
		overlay, err := own()
		for _, extra := range []struct {
			wanted  bool
			overlay func() (Overlay, error)
		}{
			{x.Sinks, b.sinkOverlay},
			{x.Schedules, b.schedulerOverlay},
			{x.Overflow, func() (Overlay, error) { return overflow.Overlay(ctx, b.Tool, t.Package) }},
		} {
			if extra.wanted && err == nil {
				var more Overlay
				more, err = extra.overlay()
				maps.Copy(overlay, more)
			}
		}
		return overlay, err
	}
	return r
}
