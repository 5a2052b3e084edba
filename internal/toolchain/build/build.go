// Package build turns a target's package into test binaries. It patches the standard library and passes compiler
// flags, so it depends on details that Go does not promise to keep.
package build

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// An Overlay gives the contents that files have for one build, by absolute path. Nil removes a file.
type Overlay map[string][]byte

// A Recipe describes one kind of test binary.
type Recipe struct {
	Name    string   // differs between recipes that differ in more than their extras
	Flags   []string // for `go test -c`
	Tags    []string
	Overlay func() (Overlay, error) // may be nil
	// Unarmed makes the guard of a generated target refuse calls with an error, and not end the process.
	Unarmed bool
	extras  Extras
}

// A Builder builds each kind of binary once for each package. It is safe for concurrent use.
type Builder struct {
	Tool    *toolchain.Tool
	variant Variant
	*shared
}

type shared struct {
	dir      string
	binaries sync.Map     // of func() (string, error), by binaryKey
	reused   atomic.Int32 // counts those offered a [reusable]
}

type binaryKey struct {
	toolchain.Options
	Extras
	recipe, pkg, variant string
	generated, draft     bool
}

// New returns a builder that keeps its files in dir.
func New(tool *toolchain.Tool, dir string) (*Builder, error) {
	tool, err := overlayable(tool, dir)
	if err != nil {
		return nil, err
	}
	return &Builder{Tool: tool, shared: &shared{dir: dir}}, nil
}

// With returns a builder with other options, which shares b's binaries.
func (b *Builder) With(o toolchain.Options) *Builder {
	tool := *b.Tool
	tool.Options = o
	return &Builder{Tool: &tool, variant: b.variant, shared: b.shared}
}

// For returns a builder of the code that another tool sees, which has none of b's binaries.
func (b *Builder) For(tool *toolchain.Tool) *Builder {
	return &Builder{Tool: tool, shared: &shared{dir: b.dir}}
}

// Plain returns the test binary that `go test` would run, with no engine or instrumentation in it.
func (b *Builder) Plain(ctx context.Context, t target.Target) (string, error) {
	if t.GoFuzz {
		return b.goFuzzAdapter(ctx, t)
	}
	return b.Build(ctx, t, Recipe{Name: "plain"})
}

// Build returns the path of the test binary of a target's package. When that does not compile, the error is the
// compiler's. The generated targets of a package share a binary of their own, which has the guard.
func (b *Builder) Build(ctx context.Context, t target.Target, r Recipe) (string, error) {
	kind := binaryKey{Options: b.Tool.Options, Extras: r.extras, recipe: r.Name, generated: t.Generated}
	key := kind
	key.pkg, key.variant, key.draft = t.Package, b.variant.Name, t.Draft != nil
	build := func() (string, error) { return b.compile(ctx, t, r, b.reusableFor(key)) }
	// The first build of a kind runs alone: two at once on a cold cache would each compile the standard library.
	_, _ = b.once(kind, func() (string, error) { return b.once(key, build) })
	return b.once(key, build)
}

// Remove deletes a package's binaries of the named recipe, which nothing may be building or running.
// They are built again if they are asked for.
func (b *Builder) Remove(pkg, recipe string) {
	for stored, build := range b.binaries.Range {
		if key := stored.(binaryKey); key.pkg == pkg && key.recipe == recipe && key.variant == b.variant.Name {
			if binary, err := build.(func() (string, error))(); err == nil {
				b.binaries.Delete(key)
				_ = os.Remove(binary) // It goes with the directory at the latest.
			}
		}
	}
}

// once returns the result of the first build with this key, which is this one if there has been none.
func (s *shared) once(key binaryKey, build func() (string, error)) (string, error) {
	first, _ := s.binaries.LoadOrStore(key, sync.OnceValues(build))
	return first.(func() (string, error))()
}

func (b *Builder) compile(ctx context.Context, t target.Target, r Recipe, kept reusable) (string, error) {
	dir, err := os.MkdirTemp(b.dir, r.Name+"-")
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, filepath.Base(t.Package)+".test")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	// Findings are named from their source lines, which can be found only if tracebacks have untrimmed paths.
	// With a -cover from GOFLAGS, the go command would ignore the overlay.
	args := []string{"test", "-c", "-o=" + binary, "-vet=off", "-trimpath=false", "-cover=false"}
	if !strings.Contains(b.Tool.Flags, "-ldflags") {
		args = append(args, "-ldflags=-w") // Debug data takes half of a link's time.
	}
	if b.Tool.Options.Race {
		args = append(args, "-race")
	}
	if r, err = b.variant.apply(r); err != nil {
		return "", err
	}
	if t.Generated {
		r.Tags = slices.Concat(r.Tags, guardTags)
	}
	sources := filepath.Join(dir, "overlay")
	defer os.RemoveAll(sources)
	overlay, err := b.writeOverlay(ctx, t, r, sources)
	if err != nil {
		return "", err
	}
	args = append(args, "-overlay="+overlay)
	err = kept.around(binary, func() error {
		_, err := b.Tool.Output(ctx, slices.Concat(args, b.Tool.TagFlags(r.Tags...), r.Flags, []string{t.Package})...)
		return err
	})
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the package does not build:\n%w", err)
	}
	return binary, err
}

// writeOverlay writes into dir the overlay of one build, and returns its path. A command takes only one, so the
// user's own is part of it.
func (b *Builder) writeOverlay(ctx context.Context, t target.Target, r Recipe, dir string) (string, error) {
	overlay, err := b.baseOverlay()
	if err != nil {
		return "", err
	}
	if t.Generated {
		generated, err := b.generatedOverlay(ctx, t, !r.Unarmed)
		if err != nil {
			return "", err
		}
		maps.Copy(overlay, generated)
	}
	if r.Overlay != nil {
		own, err := r.Overlay()
		if err != nil {
			return "", err
		}
		maps.Copy(overlay, own)
	}
	b.tieToGOROOT(overlay)
	return overlay.Write(dir, b.Tool.Overlay)
}

// OverlayFile is the name of the file that [Overlay.Write] returns.
const OverlayFile = "overlay.json"

// Write puts the overlay's files into dir, and returns the file for -overlay. That also holds the replacements in
// under, except where o has the same path.
func (o Overlay) Write(dir string, under map[string]string) (string, error) {
	replace, err := o.Place(dir, under)
	if err != nil {
		return "", err
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, OverlayFile)
	return path, os.WriteFile(path, index, 0o666)
}

// Place is Write, but returns the replacements themselves.
func (o Overlay) Place(dir string, under map[string]string) (map[string]string, error) {
	replace := map[string]string{}
	maps.Copy(replace, under)
	for i, path := range slices.Sorted(maps.Keys(o)) {
		if o[path] == nil {
			replace[path] = ""
			continue
		}
		// Cgo needs a copy to keep its name, and the compiler's errors use it. The _ hides it from ./... patterns.
		replace[path] = filepath.Join(dir, fmt.Sprint("_", i), filepath.Base(path))
		if err := os.MkdirAll(filepath.Dir(replace[path]), 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(replace[path], o[path], 0o666); err != nil {
			return nil, err
		}
	}
	return replace, nil
}
