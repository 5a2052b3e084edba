package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

var changed = &Detector{
	Kind:        "changed",
	Description: "A function behaves otherwise than in another revision",
	recognize:   recognizeChange,
	// An input that runs into more of the changes most often differs for the same reason.
	covers: func(f, other Failure) bool {
		return other.Difference != nil && f.Difference != nil &&
			!slices.ContainsFunc(f.Difference.Causes, func(c string) bool { return !slices.Contains(other.Difference.Causes, c) })
	},
}

func recognizeChange(e *evidence) *diagnosis {
	if !e.Target.Compares() {
		return nil
	}
	difference := testrun.Difference(e.Output)
	if difference == nil {
		if e.onlyNewRevisionDies() {
			return nil // That is a failure of its own kind.
		}
		return &diagnosis{harmless: true}
	}
	subject, _ := e.sources.site(e.Target.File, e.Target.Line)
	message := describeSide("before", *difference, difference.Before) + "\n" + describeSide("after ", *difference, difference.After)
	if len(difference.Causes) > 0 {
		message += "\nit runs into the changes in " + strings.Join(difference.Causes, ", ")
	}
	summary := "another result"
	if difference.Expr == "" {
		summary = map[string]string{"true": "a new panic", "false": "no more panic"}[difference.After.Value]
	}
	return &diagnosis{message: message, summary: summary, place: strings.Join(difference.Causes, ","), sites: []site{subject}, difference: difference}
}

// onlyNewRevisionDies reports whether the process ended in the new revision, which runs once the old has returned.
// The old one's memory is still mapped then, so running out of it says nothing.
func (e *evidence) onlyNewRevisionDies() bool {
	if e.traceback == nil || e.outOfMemory() {
		return false
	}
	isOld := func(c testrun.Call) bool { return strings.Contains(c.Package, "/"+compare.OldDir+"/") }
	isNew := func(c testrun.Call) bool { return strings.HasPrefix(c.Func, target.AfterPrefix) }
	if e.endedBy("panic") { // Only another goroutine's is not recovered.
		return !slices.ContainsFunc(slices.Concat(e.traceback.Goroutines[0].Calls, e.traceback.Goroutines[0].Starter), isOld)
	}
	return slices.ContainsFunc(e.traceback.Goroutines, func(g testrun.Goroutine) bool { return slices.ContainsFunc(g.Calls, isNew) })
}

// Sides returns what the old revision and the new one give, in words, or nothing if the failure is no difference.
func (f Failure) Sides() []string {
	if f.Difference == nil {
		return nil
	}
	return []string{sideText(*f.Difference, f.Difference.Before), sideText(*f.Difference, f.Difference.After)}
}

func describeSide(name string, d compare.Difference, s compare.Side) string {
	return fmt.Sprintf("%s  %.800s", name, sideText(d, s))
}

func sideText(d compare.Difference, s compare.Side) string {
	subject, isNilCheck := strings.CutSuffix(d.Expr, " != nil")
	text := d.Expr + " == " + s.Value
	switch {
	case d.Expr == "" && s.Value == "true":
		return "panic: " + s.Note
	case d.Expr == "":
		return "no panic"
	case isNilCheck && s.Value == "true":
		text = d.Expr
	case isNilCheck:
		text = subject + " == nil"
	}
	if s.Note != "" {
		text += ": " + s.Note
	}
	return strings.Join(append(slices.Clone(d.Setup), text), "; ")
}
