package mutation

import (
	"context"
	_ "embed" // for the source of package switches
	"fmt"
	"go/version"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/mutation/mutant"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

//go:embed switches/switches.go
var switchesSource string

// switchesDir is where package switches lies in the copy of the user's module. The _ hides it from ./... patterns.
const switchesDir = "_gnaw_switches"

// A variant is the package with some files replaced. They are written into a worker's copy rather than given as an
// overlay, so that a go command that a test runs builds them too, whatever its flags and environment.
type variant struct {
	build.Variant                   // with only what is the same for all workers
	files         map[string]string // by the path of the original
	switchesFile  string            // where package switches is added, if it is
}

// contents returns the variant's files for a worker that keeps the settings of the switches in dir.
func (v *variant) contents(dir string) map[string][]byte {
	files := map[string][]byte{}
	for path, source := range v.files {
		files[path] = []byte(source)
	}
	if v.switchesFile != "" {
		files[v.switchesFile] = []byte(strings.Replace(switchesSource, `const dir = ""`, "const dir = "+strconv.Quote(dir), 1))
	}
	return files
}

func (s *suite) variant(files map[string]string) *variant {
	return &variant{Variant: build.Variant{Name: fmt.Sprint("mutant-", s.variants.Add(1))}, files: files}
}

// switched returns the variant that holds the switches of the mutants that keep accepts.
func (s *suite) switched(keep func(*trial) bool) *variant {
	mutants := map[int]*mutant.Mutant{}
	for _, t := range s.trials {
		if keep(t) {
			mutants[t.number] = t.Mutant
		}
	}
	switchesPath := s.pkg.Module.Path + "/" + switchesDir
	v := s.variant(s.pkg.WithSwitches(mutants, switchesPath))
	v.switchesFile, v.Uninstrumented = filepath.Join(s.pkg.Module.Dir, switchesDir, "switches.go"), switchesPath
	// The switches are generic. Raising the language this far changes no program's meaning; raising it to 1.22 would
	// change loop variables, and so would a //go:build line that lowered it.
	if generics := "go1.18"; version.Compare("go"+s.pkg.Module.GoVersion, generics) < 0 {
		v.Language = map[string]string{s.pkg.ImportPath: generics, switchesPath: generics}
	}
	return v
}

// edited returns the variant in which one mutant's edit is really made.
func (s *suite) edited(t *trial) *variant {
	return s.variant(map[string]string{t.File.Path: t.Source()})
}

// compile returns a variant's test binary, alone in a directory. Each worker builds its own, once, because the paths
// that [runtime.Caller] gives are fixed by the build. The error holds what the compiler said.
func (s *suite) compile(ctx context.Context, w *worker, v *variant) (binary string, err error) {
	return s.ws.Builder.WithVariant(w.variantInCopy(v, settings{})).Build(ctx, target.Target{Key: target.Key{Package: s.pkg.ImportPath}}, build.Recipe{Name: "plain"})
}

var compilerError = regexp.MustCompile(`(?m)([^/\\\n]+\.go):(\d+)(:\d+)?: `)

// compileSwitched builds the variant that holds the mutants. Should the compiler refuse a switch that the types seemed
// to allow, the mutants on its line get builds of their own and the others keep their switches.
func (s *suite) compileSwitched(ctx context.Context, w *worker) error {
	for {
		s.all = s.switched((*trial).Switched)
		_, err := s.compile(ctx, w, s.all)
		if err == nil || ctx.Err() != nil {
			return err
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
			_, err = s.compile(ctx, w, s.all)
			return err
		}
	}
}

func (s *suite) unswitchAll() {
	s.all = s.original
	for _, t := range s.trials {
		t.Unswitch()
	}
}
