package promote

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A go-fuzz function that has no native target gets its test from a generated one, which is never written.
const (
	adapterFile   = "gnaw_adapter_test.go"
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

// withAdapter makes read also return the generated target's file. That is behind the gofuzz tag, even where
// the function is not.
func withAdapter(read func(path string) ([]byte, error), t target.Target) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if path != filepath.Join(t.Dir, adapterFile) {
			return read(path)
		}
		text, err := read(t.File)
		home, _ := gosrc.Parse(t.File, text) // The loader has reported any error in it by now.
		needs := target.GoFuzzTag
		if own := home.Constraint(); strings.Contains(own, needs) {
			needs = own
		} else if own != "" {
			needs += " && (" + own + ")"
		}
		return fmt.Appendf(nil, adapterSource, needs, home.Syntax.Name.Name, t.Name), err
	}
}

// declaredTarget returns the declaration of the function that takes the *testing.F.
func (s *source) declaredTarget(t target.Target) *ast.FuncDecl {
	if t.GoFuzz {
		t.Name = adapterName
	}
	return s.declaration(s.home.Scope().Lookup(t.Name))
}

func withGoFuzzTag(tags string) string {
	if slices.Contains(strings.Split(tags, ","), target.GoFuzzTag) {
		return tags
	}
	return strings.TrimPrefix(tags+","+target.GoFuzzTag, ",")
}
