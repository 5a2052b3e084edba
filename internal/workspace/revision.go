package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

// ErrNoModule means that a commit is older than the module's directory.
var ErrNoModule = errors.New("the module's directory is not in that commit")

// At returns a view of the workspace in which the code is that of a commit. It writes the commit's files to the scratch
// directory with the given name, in place of any that were there. Builds at one path reuse each other's packages.
func (w *Workspace) At(ctx context.Context, commit, name string) (*Workspace, error) {
	repository, dir := git.Root(w.Tool.Root), filepath.Join(w.Scratch, "_"+name)
	if err := os.RemoveAll(dir); err != nil {
		return nil, w.Store.Unusable(err)
	}
	if err := git.Export(ctx, repository, commit, dir); err != nil {
		return nil, err
	}
	moved := func(path string) string {
		rel, inside := toolchain.Inside(repository, path)
		if !inside {
			return path
		}
		return filepath.Join(dir, rel)
	}
	// Without GOWORK, the go command would find today's go.work above the scratch directory.
	tool := w.Tool.WithEnv("GOWORK=off")
	tool.Root, tool.Dir, tool.Work, tool.Modules = moved(w.Tool.Root), moved(w.Tool.Root), "", []string{moved(w.Tool.Root)}
	if _, err := os.Stat(tool.Root); err != nil {
		return nil, fmt.Errorf("%.12s: %w", commit, ErrNoModule)
	}
	if err := w.copyModuleFiles(tool, moved); err != nil {
		return nil, w.Store.Unusable(err)
	}
	return w.withOtherCode(tool), nil
}

// withOtherCode returns a view that shares nothing which was read from the code, or built from it.
func (w *Workspace) withOtherCode(tool *toolchain.Tool) *Workspace {
	return &Workspace{
		Tool: tool, Store: w.Store, Scratch: w.Scratch, Builder: w.Builder.For(tool), Diagnoser: detect.NewDiagnoser(tool), results: new(sync.Map),
	}
}

// copyModuleFiles gives a commit what it lacks to be built as today's tree is: a go.mod if it is older than that, and
// a go.work, which is often not committed.
func (w *Workspace) copyModuleFiles(tool *toolchain.Tool, moved func(string) string) error {
	var missing []string
	if !exists(filepath.Join(tool.Root, "go.mod")) {
		missing = []string{filepath.Join(w.Tool.Root, "go.mod"), filepath.Join(w.Tool.Root, "go.sum")}
	}
	if work := w.Tool.Work; work != "" && moved(work) != work {
		tool.Work, tool.Modules = moved(work), nil
		tool.Env = append(tool.Env, "GOWORK="+tool.Work)
		for _, module := range w.Tool.Modules {
			if exists(moved(module)) {
				tool.Modules = append(tool.Modules, moved(module))
			}
		}
		if !exists(tool.Work) {
			missing = append(missing, work, work+".sum")
		}
	}
	for _, path := range missing {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(moved(path), data, 0o666)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

type baseKey struct{}

// Base returns the view at the commit that the build options name.
func (w *Workspace) Base(ctx context.Context) (*Workspace, error) {
	return Once(w, baseKey{}, func() (*Workspace, error) {
		dir, err := os.MkdirTemp(w.Scratch, "_base-")
		if err != nil {
			return nil, w.Store.Unusable(err)
		}
		return w.At(ctx, w.Tool.Base, filepath.Base(dir)[1:])
	})
}

// WithOverlay returns a view in which some files are others.
func (w *Workspace) WithOverlay(overlay build.Overlay) (*Workspace, error) {
	dir, err := os.MkdirTemp(w.Scratch, "_overlay-")
	tool := *w.Tool
	if err == nil {
		tool.Overlay, err = overlay.Place(dir, w.Tool.Overlay)
	}
	return w.withOtherCode(&tool), w.Store.Unusable(err)
}
