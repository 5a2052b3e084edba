package search

import (
	"runtime"

	"github.com/gnaw-fuzz/gnaw/internal/worker/goroot"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

// userCode detects when an input gets further in the user's code, rather than only in the standard library. A target that
// decodes JSON has a thousand ways through the decoder for each one through the code that it is meant to test.
// The counters do not say whose code they are in, but a comparison's return address does.
type userCode struct {
	goroot  string
	reached map[uintptr]bool
}

// isNew reports whether the log holds a comparison in the user's code that no earlier log did.
func (u *userCode) isNew(log trace.Log) bool {
	isNew := false
	reach := func(pc uintptr) {
		if !u.reached[pc] {
			u.reached[pc] = true
			isNew = isNew || u.contains(pc)
		}
	}
	for i := range log.Ints {
		reach(log.Ints[i].PC)
	}
	for i := range log.Texts {
		reach(log.Texts[i].PC)
	}
	return isNew
}

func (u *userCode) contains(pc uintptr) bool {
	fn := runtime.FuncForPC(pc)
	if fn == nil {
		return false
	}
	// At its entry is the function itself, and not one that was inlined into it.
	file, _ := fn.FileLine(fn.Entry())
	return !goroot.Holds(u.goroot, file)
}
