package ci

import (
	"bytes"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

const repository = "../.."

// TestOwnFiles keeps this repository's files equal to the templates, but for the nightly's flags. To renew one, remove it
// and run `gnaw init --source .`.
func TestOwnFiles(t *testing.T) {
	files, err := Files(Config{Project: "gnaw", Module: ".", Source: Source{Dir: "."}, Targets: maxShards})
	if err != nil || len(files) == 0 {
		t.Fatalf("got %d files, %v", len(files), err)
	}
	for _, f := range files {
		own, err := os.ReadFile(filepath.Join(repository, f.Path))
		want := strings.Replace(string(f.Contents), `GNAW_FLAGS: ""`, "GNAW_FLAGS: --detect overflow", 1)
		if err != nil || strings.ReplaceAll(string(own), "\r\n", "\n") != want {
			t.Errorf("%s differs from its template (%v)", f.Path, err)
		}
	}
}

// The build check stops a job when a target fails on the empty input. That must not keep the other targets from being
// fuzzed, and must keep a corpus from being pruned while all its inputs fail.
func TestBuildCheckGuardsOnlyPruning(t *testing.T) {
	files, err := Files(Config{Project: "p", Module: "."})
	if err != nil {
		t.Fatal(err)
	}
	for mode, want := range map[string]bool{"code-change": false, "batch": false, "prune": true} {
		i := slices.IndexFunc(files, func(f File) bool { return bytes.Contains(f.Contents, []byte("mode: "+mode)) })
		if i < 0 {
			t.Fatalf("no workflow has the mode %s", mode)
		}
		if checks := !bytes.Contains(files[i].Contents, []byte("bad-build-check: false")); checks != want {
			t.Errorf("%s checks the build: %t, want %t", files[i].Path, checks, want)
		}
	}
}

func TestImageHasOurGo(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(repository, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if need := version.Lang("go" + mod.Go.Version); version.Compare(need, "go"+goVersion) > 0 {
		t.Errorf("the Dockerfile gets Go %s, and go.mod asks for %s", goVersion, need)
	}
}

func TestParseSource(t *testing.T) {
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]Source{
		"https://example.com/gnaw.git@v1.2":     {URL: "https://example.com/gnaw.git", Ref: "v1.2"},
		"git@example.com:t/gnaw.git@release/v1": {URL: "git@example.com:t/gnaw.git", Ref: "release/v1"},
		repository:                              {Dir: "."},

		"":                               {},
		"https://example.com/gnaw.git":   {},
		"git@example.com:t/gnaw.git":     {},
		"ssh://git@example.com/gnaw.git": {},
		"https://me:word@example.com/gnaw.git@v1": {},
		"https://example.com/gnaw.git@--all":      {},
		"https://example.com/\ngnaw.git@v1":       {},
	} {
		if got, err := ParseSource(text, root); got != want || (err != nil) != (want == Source{}) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
	if _, err := ParseSource(repository, t.TempDir()); err == nil {
		t.Error("a copy outside the repository was accepted")
	}
}

func TestProjectName(t *testing.T) {
	for _, c := range [][2]string{{"example.com/shop", "."}, {"example.com/shop/v2", "."}, {"example.com/shop/api/go", "api/go"}} {
		if got := projectName(c[0], c[1]); got != "shop" {
			t.Errorf("%s in %s: got %q, want shop", c[0], c[1], got)
		}
	}
}
