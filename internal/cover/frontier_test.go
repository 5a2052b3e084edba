package cover

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// TestShapes measures testdata/shapes.txtar with the real toolchain, and holds the result against its comments.
func TestShapes(t *testing.T) {
	dir := t.TempDir()
	archive, err := txtar.ParseFile("testdata/shapes.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	must(t, os.CopyFS(dir, files))
	cmd := exec.Command("go", "test", "-vet=off", "-coverprofile=profile")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	profile := mergedProfile{}
	must(t, profile.addProfile(filepath.Join(dir, "profile")))
	packages := map[string]toolchain.Package{"shapes": {Dir: dir, GoFiles: []string{"shapes.go"}}}
	tool, err := toolchain.Find(t.Context(), dir)
	must(t, err)
	suggested, err := auto.Suggest(t.Context(), tool, []string{"."})
	must(t, err)
	describe := func(profile mergedProfile, findings ...finding.Finding) (r Result) {
		load(dir, packages, profile).describe(&r, findings, suggested)
		return r
	}
	result := describe(profile)
	file := result.Files[0]

	t.Run("frontier", func(t *testing.T) {
		got := map[int]string{}
		for i, b := range result.Frontier {
			got[b.Line] += fmt.Sprintf("%s %d", b.Stuck, b.Behind)
			if i > 0 && b.Behind > result.Frontier[i-1].Behind {
				t.Errorf("%v is ranked too low", b.Place)
			}
		}
		if diff := cmp.Diff(marks(file, "stuck"), got); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("a finding has taken its branch", func(t *testing.T) {
		for line := range marks(file, "crashes") {
			f := finding.Finding{Status: finding.Failing, Failure: detect.Failure{Frames: []detect.Frame{{File: "shapes.go", Line: line}}}}
			if got, want := len(describe(profile, f).Frontier), len(result.Frontier)-1; got != want {
				t.Errorf("%d branches, want %d", got, want)
			}
		}
	})
	t.Run("unreached", func(t *testing.T) {
		got := map[int]string{}
		for _, f := range result.Unreached {
			got[f.Line] = f.Name
		}
		if diff := cmp.Diff(marks(file, "unreached"), got); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("lines", func(t *testing.T) {
		reach := file.Lines()
		for line, want := range marks(file, "line") {
			if got := []string{"none", "reached", "missed", "partly"}[reach[line-1]]; got != want {
				t.Errorf("line %d is %s, want %s", line, got, want)
			}
		}
	})
	t.Run("without a profile statements count the same", func(t *testing.T) {
		for i, got := range describe(mergedProfile{}).Packages[0].Functions {
			// Releases differ on whether a label is a statement.
			if want := (Tally{0, result.Packages[0].Functions[i].Total}); got.Tally != want && got.Name != "shapes.jump" {
				t.Errorf("%s has %v, want %v", got.Name, got.Tally, want)
			}
		}
	})
}

// marks returns the values of the comments such as "// name: value", by line.
func marks(f File, name string) map[int]string {
	found, mark := map[int]string{}, regexp.MustCompile(`// `+name+`: ([^/]+)`)
	for i, line := range strings.Split(f.Source, "\n") {
		if m := mark.FindStringSubmatch(line); m != nil {
			found[i+1] = strings.TrimSpace(m[1])
		}
	}
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
