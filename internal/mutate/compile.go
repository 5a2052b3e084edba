package mutate

import (
	"context"
	_ "embed" // for package toggle's source
	"encoding/json"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/gnaw-fuzz/gnaw/internal/mutate/mutant"
)

//go:embed toggle/toggle.go
var toggleSource string

// toggleDir is where package toggle appears in the user's module, for one build.
const toggleDir = "gnaw_toggle"

// A variant is the package with some files replaced.
type variant struct {
	files map[string]string // their contents, by path
	flags []string          // for the go command
}

// switched returns the variant that holds every switched mutant.
func (s *suite) switched() variant {
	mutants := make([]*mutant.Mutant, len(s.trials))
	for i, t := range s.trials {
		mutants[i] = t.Mutant
	}
	togglePath := s.pkg.Module.Path + "/" + toggleDir
	v := variant{files: s.pkg.Schema(mutants, togglePath)}
	v.files[filepath.Join(s.pkg.Module.Dir, toggleDir, "toggle.go")] = toggleSource
	// The switches are generic. Raising the language this far changes no program's meaning; raising it to 1.22 would
	// change loop variables, and so would a //go:build line that lowered it.
	if generics := "go1.18"; version.Compare("go"+s.pkg.Module.GoVersion, generics) < 0 {
		for _, path := range []string{s.pkg.ImportPath, togglePath} {
			v.flags = append(v.flags, "-gcflags="+path+"=-lang="+generics)
		}
	}
	return v
}

// edited returns the variant in which one mutant's edit is really made.
func (t *trial) edited() variant { return variant{files: map[string]string{t.File.Path: t.Source()}} }

// compile builds a variant's test binary, alone in a new directory. The error holds what the compiler said.
func (s *suite) compile(ctx context.Context, v variant) (binary string, err error) {
	dir, err := os.MkdirTemp(s.scratch, "build-")
	if err != nil {
		return "", err
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, content := range v.files {
		// Some errors name the copy, so it ends in the same name.
		copied := filepath.Join(dir, strconv.Itoa(len(overlay.Replace)), filepath.Base(path))
		if err := os.Mkdir(filepath.Dir(copied), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(copied, []byte(content), 0o600); err != nil {
			return "", err
		}
		overlay.Replace[path] = copied
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	overlayFile, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, s.pkg.Name+".test.exe")
	if err := os.WriteFile(overlayFile, text, 0o600); err != nil {
		return "", err
	}
	// Vet would reject some mutants as mistakes, and a -cover in GOFLAGS would build the files on disk instead.
	args := []string{"test", "-c", "-vet=off", "-cover=false", "-overlay=" + overlayFile, "-o=" + binary}
	_, err = s.tool.Output(ctx, slices.Concat(args, s.tool.TagFlags(), v.flags, []string{s.pkg.ImportPath})...)
	return binary, err
}

var compilerError = regexp.MustCompile(`(?m)([^/\\\n]+\.go):(\d+)(:\d+)?: `)

// compileSwitched builds the binary that holds the mutants. Should the compiler refuse a switch that the types seemed
// to allow, the mutants on its line get builds of their own rather than take the rest with them.
func (s *suite) compileSwitched(ctx context.Context) (binary string, err error) {
	for {
		binary, err = s.compile(ctx, s.switched())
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
			return s.compile(ctx, variant{})
		}
	}
}

func (s *suite) unswitchAll() {
	for _, t := range s.trials {
		t.Unswitch()
	}
}
