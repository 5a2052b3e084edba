package build

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// OldestForLeaks is the first release whose collector can prove that a goroutine is blocked for ever.
const OldestForLeaks = "go1.26"

const (
	measureCode = "unmeasured := run; run = func(w io.Writer, e corpusEntry) bool { return GnawMeasure(func() bool { return unmeasured(w, e) }) }; " +
		"unwrapped := fn; fn = reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value { GnawAround(func() { unwrapped.Call(args) }); return nil }); "
	measureVar = "; var GnawMeasure func(func() bool) bool; var GnawAround func(func())"
	// The linker lets only package pprof name that function of the runtime's, which is there without its experiment.
	leakSource = "package pprof\n\nvar GnawFindLeaks func() = %s\n"
)

// Metered returns a plain test binary in which package meter runs each input.
func (b *Builder) Metered(ctx context.Context, t target.Target, x Extras) (string, error) {
	if !b.Tool.AtLeast(oldestForWorker) {
		return "", fmt.Errorf("measuring an input needs Go 1.25 or later, not %s", b.Tool.Version)
	}
	return b.Build(ctx, t, b.with(ctx, t, Recipe{Name: "metered", Overlay: b.meterOverlay}, x, ""))
}

func (b *Builder) meterOverlay() (Overlay, error) {
	f, err := gosrc.Read(b.Tool, b.stdPath("testing/fuzz.go"))
	if err != nil {
		return nil, err
	}
	funcs := f.Funcs()
	i := slices.IndexFunc(funcs, func(fn *ast.FuncDecl) bool { return gosrc.FuncName(fn) == "F.Fuzz" && modeSwitch(fn) != nil })
	if i < 0 {
		return nil, errors.New("package testing has no place to patch in F.Fuzz: upgrade gnaw")
	}
	findLeaks := "nil"
	if b.Tool.AtLeast(OldestForLeaks) {
		findLeaks = "runtime_goroutineLeakGC"
	}
	overlay := Overlay{
		b.stdPath("testing/internal/testdeps/gnaw.go"): glueFile("meter"),
		b.stdPath("runtime/pprof/gnaw.go"):             fmt.Appendf(nil, leakSource, findLeaks),
	}
	overlay.edit(f, []gosrc.Edit{f.Insert(modeSwitch(funcs[i]).Pos(), measureCode), f.Insert(f.Syntax.End(), measureVar)})
	return overlay, b.addWorkerSources(overlay)
}
