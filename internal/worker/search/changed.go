package search

import (
	"runtime"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// nearLines is how far a comparison may be from a changed line: one that has none is most often right below its guard.
const nearLines = 3

// changedCode tells which inputs get to the lines that a change has touched, by their comparisons' return addresses.
type changedCode struct {
	lines  []wire.Lines
	isNear map[uintptr]bool
}

func (c *changedCode) isReachedBy(log trace.Log) bool {
	return len(c.lines) > 0 && (slices.ContainsFunc(log.Ints, func(i trace.IntCompare) bool { return c.contains(i.PC) }) ||
		slices.ContainsFunc(log.Texts, func(t trace.TextCompare) bool { return c.contains(t.PC) }))
}

func (c *changedCode) contains(pc uintptr) bool {
	near, known := c.isNear[pc]
	if known {
		return near
	}
	if fn := runtime.FuncForPC(pc - 1); fn != nil {
		file, line := fn.FileLine(pc - 1)
		near = slices.ContainsFunc(c.lines, func(l wire.Lines) bool {
			return l.File == file && l.First-nearLines <= line && line-nearLines <= l.Last
		})
		c.isNear[pc] = near
	}
	return near
}
