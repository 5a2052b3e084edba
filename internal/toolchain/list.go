package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A Package is what `go list` says about one package.
type Package struct {
	ImportPath string
	Name       string
	Dir        string
	Standard   bool
	Module     *Module

	GoFiles        []string
	CgoFiles       []string
	TestGoFiles    []string
	XTestGoFiles   []string
	IgnoredGoFiles []string
	SFiles         []string
	EmbedFiles     []string

	Imports      []string
	TestImports  []string
	XTestImports []string
	Deps         []string

	Match   []string // the patterns that name it
	ForTest string   // the package for whose test it is compiled, under -test

	Export string // the file of its compiled types, under -export

	Error *struct{ Err string }
}

// SourcePaths returns the paths of the Go files that the package is built from, without its tests.
func (p Package) SourcePaths() []string { return p.paths(p.GoFiles, p.CgoFiles) }

// TestPaths returns the paths of its tests, the external ones last.
func (p Package) TestPaths() []string { return p.paths(p.TestGoFiles, p.XTestGoFiles) }

// InMainModule reports whether the package is the user's own, and not a dependency.
func (p Package) InMainModule() bool { return p.Module != nil && p.Module.Main }

func (p Package) paths(names ...[]string) (paths []string) {
	for _, name := range slices.Concat(names...) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// A Problem is why a command could not work on a package. Its JSON form is stored data.
type Problem struct {
	Package string `json:"package"`
	Error   string `json:"error"`
}

// A Module is what `go list` says about a package's module.
type Module struct {
	Path      string
	Dir       string
	GoVersion string
	Main      bool
}

// Language returns the version of Go in which the module is written, such as "go1.22".
func (m *Module) Language() string { return "go" + cmp.Or(m.GoVersion, "1.16") }

// List describes the packages that args name; flags of `go list` may come first.
// A package that cannot be loaded is returned with its Error set.
func (t *Tool) List(ctx context.Context, args ...string) ([]Package, error) {
	if t.Race {
		args = append([]string{"-race"}, args...)
	}
	out, err := t.Output(ctx, slices.Concat([]string{"list", "-e", t.jsonFlag()}, t.TagFlags(), args)...)
	if err != nil {
		return nil, err
	}
	var packages []Package
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p Package
		if err := dec.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// jsonFlag asks `go list` for the fields of a [Package] alone. For all of them it hashes every source file to learn what
// is stale, which doubles its work.
func (t *Tool) jsonFlag() string {
	if !t.AtLeast("go1.19") {
		return "-json"
	}
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Package]()) {
		names = append(names, field.Name)
	}
	return "-json=" + strings.Join(names, ",")
}
