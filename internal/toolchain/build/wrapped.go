package build

import (
	"context"
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// ArgumentsEnv names a file to which a [Builder.Wrapped] binary writes the arguments of each input before it runs
// it. Each line holds a type and, in hexadecimal, the value's raw encoding.
const ArgumentsEnv = "GNAW_ARGUMENTS"

// Wrapped returns a plain test binary in which the fuzz functions are called through a wrapper. It copies each []byte
// to a slice with no spare capacity, and can write down the arguments. It builds on any toolchain.
func (b *Builder) Wrapped(ctx context.Context, t target.Target) (string, error) {
	if t.GoFuzz {
		return b.goFuzzAdapter(ctx, t)
	}
	return b.Build(ctx, t, Recipe{Name: "wrapped", Overlay: func() (Overlay, error) { return b.wrapOverlay(t) }})
}

func (b *Builder) wrapOverlay(t target.Target) (Overlay, error) {
	files, err := b.testFiles(t)
	if err != nil {
		return nil, err
	}
	overlay := Overlay{}
	for _, f := range files {
		if edits := wrapFuzzCalls(f); len(edits) > 0 {
			name := f.Syntax.Name.Name
			overlay[filepath.Join(t.Dir, "gnaw_"+name+"_wrapper_test.go")] = append([]byte("package "+name+"\n"), glueFile("wrapper")...)
			overlay.edit(f, edits)
		}
	}
	return overlay, nil
}

// testFiles returns the test files of a target's binary. One that does not parse is left out, or the build reports it.
func (b *Builder) testFiles(t target.Target) (files []*gosrc.File, err error) {
	if t.Draft != nil {
		for name, source := range t.Draft.Files {
			f, _ := gosrc.Parse(filepath.Join(t.Dir, name), source) // It has been type-checked.
			files = append(files, f)
		}
		return files, nil
	}
	paths, err := b.Tool.GoFiles(t.Dir)
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			continue
		}
		if f, err := gosrc.Read(b.Tool, path); err == nil {
			files = append(files, f)
		}
	}
	return files, err
}

// wrapFuzzCalls wraps the argument of each call of Fuzz on a function's *testing.F parameter.
func wrapFuzzCalls(f *gosrc.File) (edits []gosrc.Edit) {
	for _, fn := range f.Funcs() {
		for _, param := range fn.Type.Params.List {
			if len(param.Names) == 0 || !gosrc.IsTestingPointer(param.Type, "F") {
				continue
			}
			for n := range ast.Preorder(fn) {
				if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 && types.ExprString(call.Fun) == param.Names[0].Name+".Fuzz" {
					edits = append(edits, f.Insert(call.Args[0].Pos(), "gnawWrap("), f.Insert(call.Args[0].End(), ")"))
				}
			}
		}
	}
	return edits
}
