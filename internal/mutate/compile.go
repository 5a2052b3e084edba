package mutate

import (
	"context"
	_ "embed" // for package toggle's source
	"fmt"
	"go/version"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/mutate/mutant"
)

//go:embed toggle/toggle.go
var toggleSource string

// toggleDir is where package toggle appears in the user's module, for one build.
const toggleDir = "gnaw_toggle"

// variant returns the package with some files replaced.
func (s *suite) variant(files map[string]string) build.Variant {
	v := build.Variant{Name: fmt.Sprint("mutant-", s.variants.Add(1)), Overlay: build.Overlay{}}
	for path, source := range files {
		v.Overlay[path] = []byte(source)
	}
	return v
}

// switched returns the variant that holds the switches of the mutants that keep accepts.
func (s *suite) switched(keep func(*trial) bool) build.Variant {
	mutants := map[int]*mutant.Mutant{}
	for _, t := range s.trials {
		if keep(t) {
			mutants[t.number] = t.Mutant
		}
	}
	togglePath := s.pkg.Module.Path + "/" + toggleDir
	files := s.pkg.Schema(mutants, togglePath)
	files[filepath.Join(s.pkg.Module.Dir, toggleDir, "toggle.go")] = toggleSource
	v := s.variant(files)
	v.Uninstrumented = togglePath
	// The switches are generic. Raising the language this far changes no program's meaning; raising it to 1.22 would
	// change loop variables, and so would a //go:build line that lowered it.
	if generics := "go1.18"; version.Compare("go"+s.pkg.Module.GoVersion, generics) < 0 {
		v.Language = map[string]string{s.pkg.ImportPath: generics, togglePath: generics}
	}
	return v
}

// edited returns the variant in which one mutant's edit is really made.
func (s *suite) edited(t *trial) build.Variant {
	return s.variant(map[string]string{t.File.Path: t.Source()})
}

// compile builds a variant's test binary, alone in a new directory. The error holds what the compiler said.
func (s *suite) compile(ctx context.Context, v build.Variant) (binary string, err error) {
	return s.ws.Builder.Varied(v).Build(ctx, s.pkg.ImportPath, build.Recipe{Name: "plain"})
}

var compilerError = regexp.MustCompile(`(?m)([^/\\\n]+\.go):(\d+)(:\d+)?: `)

// compileSwitched builds the binary that holds the mutants. Should the compiler refuse a switch that the types seemed
// to allow, the mutants on its line get builds of their own rather than take the rest with them.
func (s *suite) compileSwitched(ctx context.Context) (binary string, err error) {
	for {
		binary, err = s.compile(ctx, s.switched((*trial).Switched))
		if err == nil || ctx.Err() != nil {
			return binary, err
		}
		blamed := false
		for _, at := range compilerError.FindAllStringSubmatch(err.Error(), -1) {
			line, _ := strconv.Atoi(at[2]) // It is all digits.
			for _, t := range s.trials {
				if t.Touches(filepath.Join(s.pkg.Dir, at[1]), line) {
					t.Unswitch()
					blamed = true
				}
			}
		}
		if !blamed {
			s.unswitchAll()
			return s.compile(ctx, s.variant(nil))
		}
	}
}

func (s *suite) unswitchAll() {
	for _, t := range s.trials {
		t.Unswitch()
	}
}
