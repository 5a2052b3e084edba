// Package oldcopy puts the packages of an older revision beside today's, under other import paths, so that one test
// binary holds both. They exist only in the build's overlay.
//
// Dependencies are copied too, so the revisions share no state outside the standard library.
package oldcopy

import (
	"cmp"
	"go/ast"
	"go/types"
	"go/version"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Copy is the old revision's packages as they stand in today's module.
type Copy struct {
	old    *toolchain.Tool
	graph  toolchain.Graph
	module *toolchain.Module
	// sharedBy gives, for each package that cannot be copied, the one that is the reason: it is that one, or imported by it.
	sharedBy map[string]string
}

// New returns a copy of the packages in the old tool's graph.
func New(old *toolchain.Tool, graph toolchain.Graph, into *toolchain.Module) *Copy {
	c := &Copy{old: old, graph: graph, module: into, sharedBy: map[string]string{}}
	for path, p := range graph {
		// The assembler and cgo run in a package's directory, which has to be on disk.
		if !p.Standard && len(p.SFiles)+len(p.CgoFiles) > 0 {
			for _, shared := range append([]string{path}, p.Deps...) {
				c.sharedBy[shared] = path
			}
		}
	}
	return c
}

// SharedBy returns the package with assembly or C because of which both revisions must use today's copy of one, or "".
func (c *Copy) SharedBy(path string) string { return c.sharedBy[path] }

// Path returns the import path of a package's old revision. Package flag is copied too, since libraries define flags in it.
func (c *Copy) Path(path string) string {
	if p, listed := c.graph[path]; !listed || p.Standard && path != "flag" || !p.Standard && c.sharedBy[path] != "" {
		return path
	}
	// The copies are imported from outside their trees.
	return c.module.Path + "/" + compare.OldDir + "/" + specialElement.ReplaceAllString(path, "${0}_")
}

var specialElement = regexp.MustCompile(`\b(internal|vendor)\b`)

// Add puts into an overlay the packages at the given paths and all that they import, unless they are there.
// Edit returns further changes to a file.
func (c *Copy) Add(overlay map[string][]byte, paths []string, edit func(*gosrc.File, toolchain.Package) []gosrc.Edit) error {
	for _, path := range paths {
		p := c.graph[path]
		dir := filepath.Join(c.module.Dir, strings.TrimPrefix(c.Path(path), c.module.Path))
		if c.Path(path) == path || len(p.GoFiles) == 0 || overlay[filepath.Join(dir, p.GoFiles[0])] != nil {
			continue
		}
		for _, name := range p.GoFiles {
			f, err := gosrc.Read(c.old, filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			overlay[filepath.Join(dir, name)] = []byte(c.rewrite(f, p, edit(f, p)))
		}
		for _, name := range p.EmbedFiles {
			data, err := c.old.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			overlay[filepath.Join(dir, name)] = append([]byte{}, data...) // Nil would remove the file.
		}
		if err := c.Add(overlay, p.Imports, edit); err != nil {
			return err
		}
	}
	return nil
}

// registration matches the standard functions that panic when a second package gives them the same name.
var registration = regexp.MustCompile(`^(sql\.Register|gob\.Register(Name)?|http\.Handle(Func)?|expvar\.Publish)$`)

func (c *Copy) rewrite(f *gosrc.File, p toolchain.Package, edits []gosrc.Edit) string {
	if p.Name == "main" {
		edits = append(edits, f.Replace(f.Syntax.Name, compare.OldMain))
	}
	for _, spec := range f.Syntax.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
		edits = append(edits, f.Replace(spec.Path, strconv.Quote(c.Path(path))))
	}
	for _, fn := range f.Funcs() {
		if fn.Name.Name != "init" || fn.Body == nil {
			continue
		}
		for n := range ast.Preorder(fn.Body) {
			if stmt, ok := n.(*ast.ExprStmt); ok {
				if call, ok := stmt.X.(*ast.CallExpr); ok && registration.MatchString(types.ExprString(call.Fun)) {
					edits = append(edits, f.Insert(stmt.Pos(), "if false { "), f.Insert(stmt.End(), " }"))
				}
			}
		}
	}
	// The file has been selected for this build, so its constraint need only keep its version of the language.
	language := c.old.Version
	if p.Module != nil {
		language = p.Module.Language()
	}
	header := "//go:build " + version.Lang(cmp.Or(f.Syntax.GoVersion, language)) + "\n\n"
	return header + gosrc.Apply(f.Source, append(edits, gosrc.Edit{End: f.Offset(f.Syntax.Package)})...)
}
