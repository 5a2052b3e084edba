package gofuzz_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gnaw-fuzz/gnaw/internal/engine/gofuzz"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func TestFind(t *testing.T) {
	const functions = `//go:build gofuzz

package p

func Fuzz([]byte) int      { return 0 }
func FuzzOther([]byte) int { return 0 }
`
	const targets = `package p

import "testing"

func FuzzBytesA(f *testing.F) { f.Fuzz(func(*testing.T, []byte) {}) }
func FuzzBytesB(f *testing.F) { f.Fuzz(func(*testing.T, []byte) {}) }
func FuzzString(f *testing.F) { f.Fuzz(func(*testing.T, string) {}) }
func FuzzInt(f *testing.F)    { f.Fuzz(func(*testing.T, int) {}) }
`
	files := fstest.MapFS{}
	for path, text := range map[string]string{
		"go.mod":           "module m\n\ngo 1.25\n",
		"alone/p.go":       "package p\n",
		"alone/f.go":       functions,
		"both/f.go":        functions,
		"both/p_test.go":   targets,
		"native/p_test.go": targets,
		"broken/f.go":      functions,
		"broken/p_test.go": targets + "func FuzzUnfinished(",
	} {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(t.Context(), workspace.Options{Dir: dir, Access: workspace.Build})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()

	for _, tt := range []struct{ name, pkg, filter, want string }{
		{"functions own themselves", "alone", "", `^Fuzz FuzzOther $`},
		{"the filter picks a function", "alone", "Other", `^FuzzOther $`},
		{"the one target of bytes", "both", "BytesB|Int|String", `^FuzzBytesB $`},
		{"a named target of a string", "both", "String", `^FuzzString $`},
		{"two targets of bytes", "both", "", `^broken: FuzzBytesA, FuzzBytesB each take a \[\]byte: say with --target`},
		{"only a target of other types", "both", "Int", `^error: --target "Int" names no go-fuzz function`},
		{"tests that do not parse", "broken", "", `^broken: .*p_test.go`},
		{"no function", "native", "", `^error: no func Fuzz\(data \[\]byte\) int in ./native`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var filter *regexp.Regexp
			if tt.filter != "" {
				filter = regexp.MustCompile(tt.filter)
			}
			l, err := gofuzz.Find(t.Context(), ws, []string{"./" + tt.pkg}, filter)
			var got strings.Builder
			for _, owner := range l.Targets {
				got.WriteString(owner.Name + " ")
			}
			for _, b := range l.Broken {
				got.WriteString("broken: " + b.Err.Error())
			}
			if err != nil {
				got.WriteString("error: " + err.Error())
			}
			if !regexp.MustCompile(tt.want).MatchString(got.String()) {
				t.Errorf("got %q, want %s", &got, tt.want)
			}
		})
	}
}
