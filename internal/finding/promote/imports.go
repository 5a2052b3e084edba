package promote

import (
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// An importSpec is one line of an import declaration, with its name spelled out.
type importSpec struct{ name, path string }

// imports collects what a new file imports, under names that nothing hides.
type imports struct {
	source   *source
	specs    map[importSpec]bool
	declared map[string]bool // the names that the file's functions declare
}

// taken reports whether a new import, or a new variable, cannot have this name.
func (im *imports) taken(name string) bool {
	return im.declared[name] || im.source.home.Scope().Lookup(name) != nil || im.pathOf(name) != ""
}

func (im *imports) pathOf(name string) string {
	for spec := range im.specs {
		if spec.name == name {
			return spec.path
		}
	}
	return ""
}

// keepName imports a package for copied code, and returns its name: the same, unless code from another file took that.
func (im *imports) keepName(name, path string) string {
	if other := im.pathOf(name); name != "." && other != "" && other != path {
		return im.name(path)
	}
	im.specs[importSpec{name, path}] = true
	return name
}

// name imports a package for new code, and returns its name, which may be a dot.
func (im *imports) name(path string) string {
	for _, spec := range im.sorted() {
		if spec.path == path && !im.declared[spec.name] {
			return spec.name
		}
	}
	name := im.ownName(path)
	if im.taken(name) {
		name = unusedName(name+"pkg", im.taken)
	}
	im.specs[importSpec{name, path}] = true
	return name
}

// ownName returns the name that a package gives itself. One that the tests do not link yet is a standard one.
func (im *imports) ownName(importPath string) string {
	if p, ok := im.source.listed[importPath]; ok {
		return p.Name
	}
	return path.Base(importPath)
}

// qualify takes code that calls some of the given packages by their own names, imports those, and returns the code
// with the names that they have in this file.
func (im *imports) qualify(code string, paths ...string) string {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, 0)
	var edits []gosrc.Edit
	for selected := false; ; {
		pos, tok, name := s.Scan()
		if tok == token.EOF {
			return gosrc.Apply(code, edits...)
		}
		i := slices.IndexFunc(paths, func(path string) bool { return im.ownName(path) == name })
		if at := file.Offset(pos); tok == token.IDENT && !selected && i >= 0 && strings.HasPrefix(code[at:], name+".") {
			edits = append(edits, gosrc.Edit{Start: at, End: at + len(name+"."), Replacement: strings.TrimPrefix(im.name(paths[i])+".", "..")})
		}
		selected = tok == token.PERIOD
	}
}

func (im *imports) sorted() []importSpec {
	return slices.SortedFunc(maps.Keys(im.specs), func(a, b importSpec) int {
		return strings.Compare(a.path+" "+a.name, b.path+" "+b.name)
	})
}

// String returns the import declaration, with the standard library in a group of its own.
func (im *imports) String() string {
	var standard, others strings.Builder
	for _, spec := range im.sorted() {
		line, group := strconv.Quote(spec.path), &others
		if spec.name != im.ownName(spec.path) {
			line = spec.name + " " + line
		}
		if len(im.specs) == 1 {
			return "import " + line
		}
		if p, ok := im.source.listed[spec.path]; !ok || p.Standard {
			group = &standard
		}
		group.WriteString(line + "\n")
	}
	return fmt.Sprintf("import (\n%s\n)", strings.TrimSpace(standard.String()+"\n"+others.String()))
}
