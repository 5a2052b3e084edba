package fuzz

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

// tally counts the trials of an expectation, which is usually an extension's.
type tally struct {
	extension.Expectation
	site        *event // of the first trial
	trials, met int
}

type tallies map[extension.Expectation]*tally

func (all tallies) count(e extension.Expectation, met bool) {
	if all[e] == nil {
		all[e] = &tally{Expectation: e, site: newEvent("")}
	}
	if all[e].trials++; met {
		all[e].met++
	}
}

// unmet returns the tallies that deserve a warning.
func (all tallies) unmet() []*tally {
	const enough = 30 // fewer trials say little about a share
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *tally) int { return cmp.Compare(a.Warning, b.Warning) })
	return slices.DeleteFunc(sorted, func(t *tally) bool {
		if t.Share == 0 {
			return t.met > 0
		}
		return t.trials < enough || float64(t.met) >= t.Share*float64(t.trials)
	})
}

func (t *tally) String() string {
	if t.Share == 0 {
		return plain(t.Warning)
	}
	return fmt.Sprintf("%s (%d of %d)", plain(t.Warning), t.met, t.trials)
}
