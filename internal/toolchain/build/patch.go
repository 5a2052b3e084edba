package build

import (
	"fmt"
	"path/filepath"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// A filePatch changes one file of the standard library.
type filePatch struct {
	prepend map[string]string              // code that functions start with, by [gosrc.FuncName]
	edit    func(*gosrc.File) []gosrc.Edit // if not nil, must change something
}

// importing returns a [filePatch]'s edit that imports a package.
func importing(name, path string) func(*gosrc.File) []gosrc.Edit {
	return func(f *gosrc.File) []gosrc.Edit { return []gosrc.Edit{f.Import(name, path)} }
}

// patch puts a patched file into an overlay, or nothing if the patch does not fit.
func (b *Builder) patch(overlay Overlay, file string, p filePatch) error {
	f, err := gosrc.Read(b.Tool, b.stdPath(file))
	if err != nil {
		return err
	}
	var edits []gosrc.Edit
	for _, fn := range f.Funcs() {
		if text, ok := p.prepend[gosrc.FuncName(fn)]; ok {
			edits = append(edits, f.Insert(fn.Body.Lbrace+1, text))
		}
	}
	fits := len(edits) == len(p.prepend)
	if p.edit != nil {
		more := p.edit(f)
		edits, fits = append(edits, more...), fits && len(more) > 0
	}
	if !fits {
		return fmt.Errorf("gnaw does not know how to patch %s of %s: upgrade gnaw", file, b.Tool.Version)
	}
	overlay.edit(f, edits)
	return nil
}

// patchAll is patch for several files, and stops at the first that does not fit.
func (b *Builder) patchAll(overlay Overlay, patches map[string]filePatch) error {
	for file, p := range patches {
		if err := b.patch(overlay, file, p); err != nil {
			return err
		}
	}
	return nil
}

// stdPath returns the path of a file or a package of the standard library, which is named with slashes.
func (b *Builder) stdPath(name string) string { return filepath.Join(b.Tool.GOROOT, "src", name) }

// edit puts a file into the overlay with edits made, if there are any. None may add a line, or tracebacks would be off.
func (o Overlay) edit(f *gosrc.File, edits []gosrc.Edit) {
	if len(edits) > 0 {
		o[f.Path] = []byte(gosrc.Apply(f.Source, edits...))
	}
}
