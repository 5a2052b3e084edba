package promote

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// TestDraft compares the test for each target in testdata/drafts.txtar with the file there that has the target's name.
// The package clause and the test's comment are left out.
func TestDraft(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/drafts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, file := range archive.Files {
		// Files as Windows saves them must give the same tests.
		text := strings.ReplaceAll(string(file.Data), "\n", "\r\n")
		if filepath.Ext(file.Name) == ".go" {
			text = "\ufeff" + text
		}
		if err := os.WriteFile(filepath.Join(dir, file.Name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	e := exampleIn(t, dir)
	for _, file := range archive.Files {
		if !strings.HasPrefix(file.Name, "Fuzz") {
			continue
		}
		t.Run(file.Name, func(t *testing.T) {
			e.target.Name, e.finding.Target = file.Name, file.Name
			d, err := e.draft(style{clipped: file.Name == "FuzzClipped"})
			if err != nil {
				t.Fatal(err)
			}
			comment := "// " + d.name + " keeps an input that broke " + file.Name + " (gnaw finding 0123456789ab):\n//\n//\tbad\n"
			got := strings.Replace(strings.TrimPrefix(string(d.source), "package p\n\n"), comment, "", 1)
			if diff := cmp.Diff(string(file.Data), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestDraftOfAGoFuzzFunction(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":  {Data: []byte("module m\n")},
		"fuzz.go": {Data: []byte("//go:build !plan9\n\npackage p\n\nfunc FuzzOld(data []byte) int { return 0 }\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	e := &example{
		target:  target.Target{Key: target.Key{Package: "m", Name: "FuzzOld"}, Dir: dir, File: filepath.Join(dir, "fuzz.go"), GoFuzz: true},
		finding: finding.Finding{Failure: detect.Failure{Kind: "panic"}, Input: corpus.Entry{corpus.ValueOf([]byte("x"))}},
	}
	if e.source, err = load(t.Context(), &toolchain.Tool{Path: "go", Dir: dir}, e.target); err != nil {
		t.Fatal(err)
	}
	d, err := e.draft(style{})
	for _, want := range []string{"//go:build gofuzz && !plan9\n\npackage p\n", "(t *testing.T) {", `data := []byte("x")`, "FuzzOld(data)"} {
		if !strings.Contains(string(d.source), want) {
			t.Errorf("the test lacks %q: %v\n%s", want, err, d.source)
		}
	}
}

func exampleIn(t *testing.T, dir string) *example {
	t.Helper()
	tool, err := toolchain.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	listing, err := target.Find(t.Context(), tool, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	e := &example{target: listing.Targets[0], finding: finding.Finding{
		ID:      "0123456789ab",
		Failure: detect.Failure{Kind: "assertion", Title: "bad"},
		Input:   corpus.Entry{corpus.ValueOf([]byte(strings.Repeat("(", 100)))},
	}}
	if e.source, err = load(t.Context(), tool, e.target); err != nil {
		t.Fatal(err)
	}
	return e
}
