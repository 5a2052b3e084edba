package promote

import (
	"fmt"
	"go/ast"
	"go/parser"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A go-fuzz function that no native target stands for gets its test from a made-up one, which is never written.
const (
	adapterName   = "FuzzGnawAdapter"
	adapterSource = `//go:build %s

package %s

import "testing"

func ` + adapterName + `(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		%s(data)
	})
}
`
)

// adapter returns the made-up target's file. It is behind the gofuzz tag, even where the function is not.
func (s *source) adapter(beside []*ast.File) (*ast.File, error) {
	needs := target.GoFuzzTag
	home := beside[slices.IndexFunc(beside, func(f *ast.File) bool { return s.fset.File(f.FileStart).Name() == s.of.File })]
	if own := target.Constraint(home); strings.Contains(own, needs) {
		needs = own
	} else if own != "" {
		needs += " && (" + own + ")"
	}
	text := fmt.Appendf(nil, adapterSource, needs, home.Name.Name, s.of.Name)
	file, err := parser.ParseFile(s.fset, "adapter_test.go", text, parser.ParseComments|parser.SkipObjectResolution)
	s.text[file] = text
	return file, err
}

// declaredTarget returns the declaration of the function that takes the *testing.F.
func (s *source) declaredTarget(name string) *ast.FuncDecl {
	if s.of.GoFuzz {
		name = adapterName
	}
	return s.declaration(s.home.Scope().Lookup(name))
}

func withGoFuzzTag(tags string) string {
	if slices.Contains(strings.Split(tags, ","), target.GoFuzzTag) {
		return tags
	}
	return strings.TrimPrefix(tags+","+target.GoFuzzTag, ",")
}
