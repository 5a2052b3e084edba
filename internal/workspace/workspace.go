// Package workspace opens what every command works with: a module, its toolchain and its store.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

// Access is how much of a workspace a command needs.
type Access int

// Each level includes those before it.
const (
	Read  Access = iota // reads the store, and writes nothing
	Build               // also builds and runs binaries, while another command may be writing
	Write               // also changes the corpus and the findings, alone
)

// Options say which workspace to open.
type Options struct {
	Dir     string // inside the module; "" is the working directory
	Store   string // "" is .gnaw at the module's root
	Build   toolchain.Options
	Access  Access
	Command string // shown to other commands while this one holds the lock
}

// A Workspace is an open module.
type Workspace struct {
	Tool  *toolchain.Tool
	Store *store.Store

	// From Build access up:
	Scratch   string // a directory that Close removes
	Builder   *build.Builder
	Diagnoser *detect.Diagnoser

	closers []func() error
	results *sync.Map // of [Once]
}

// Open opens a workspace.
func Open(ctx context.Context, o Options) (*Workspace, error) {
	tool, err := toolchain.Find(ctx, o.Dir)
	if err != nil {
		return nil, err
	}
	tool.Options = o.Build
	w := &Workspace{Tool: tool, results: new(sync.Map)}
	if w.Store, err = store.Open(cmp.Or(o.Store, filepath.Join(tool.Root, store.DefaultName))); err != nil {
		return nil, err
	}
	if err := w.acquire(o); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Workspace) acquire(o Options) error {
	if o.Access >= Write {
		unlock, err := w.Store.Lock(o.Command)
		if err != nil {
			return err
		}
		w.closers = append(w.closers, unlock)
	}
	if o.Access >= Build {
		scratch, remove, err := w.Store.Scratch()
		if err != nil {
			return err
		}
		w.Scratch, w.closers = scratch, append(w.closers, remove)
		builder, err := build.New(w.Tool, scratch)
		if err != nil {
			return err
		}
		w.Builder, w.Tool = builder, builder.Tool
		w.Diagnoser = detect.NewDiagnoser(w.Tool)
	}
	return nil
}

// With returns a view of the workspace that builds with other options. Only the original is to be closed.
func (w *Workspace) With(o toolchain.Options) *Workspace {
	return w.view(w.Builder.With(o))
}

// WithVariant returns a view of the workspace in which the code is a variant of the user's.
func (w *Workspace) WithVariant(v build.Variant) *Workspace { return w.view(w.Builder.WithVariant(v)) }

func (w *Workspace) view(builder *build.Builder) *Workspace {
	return &Workspace{
		Tool: builder.Tool, Store: w.Store, Scratch: w.Scratch, Builder: builder, Diagnoser: w.Diagnoser.With(builder.Tool), results: w.results,
	}
}

// Once returns the result of the first call with this key and the workspace's build options. It is for what is read
// from the user's code, and is the same for many targets. As for a context, the key's type should be the caller's own.
func Once[K comparable, V any](w *Workspace, key K, work func() (V, error)) (V, error) {
	type fullKey struct {
		toolchain.Options
		key K
	}
	first, _ := w.results.LoadOrStore(fullKey{w.Tool.Options, key}, sync.OnceValues(work))
	return first.(func() (V, error))()
}

// Close removes the scratch directory and releases the lock.
func (w *Workspace) Close() error {
	var err error
	for _, release := range slices.Backward(w.closers) {
		err = errors.Join(err, release())
	}
	return err
}
