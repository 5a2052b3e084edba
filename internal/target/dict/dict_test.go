package dict

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       `[]`,
		`"bare"`:                                 `["bare"]`,
		`name="a b"` + "\n" + `deep@2 = "c"`:     `["a b" "c"]`,
		`"\\ \" \x00\xFf"`:                       `["\\ \" \x00\xff"]`,
		`"#" ` + "\n  # \"a comment\"\n":         `["#"]`,
		`"a"b"`:                                  `["a\"b"]`,
		`"a\tb\r\n"`:                             `["a\tb\r\n"]`,
		"# verbs\r\nget\r\n\r\n<=>\r\nx=\\n\r\n": `["get" "<=>" "x=\\n"]`,
		`empty=""`:                               `[]`,
		"\ufeff\"é\"\r\n\r\n\t\"b\"\r\n":         `["é" "b"]`,
	} {
		if tokens, err := Parse([]byte(text)); err != nil || fmt.Sprintf("%q", tokens) != want {
			t.Errorf("Parse(%q) = %q, %v; want %s", text, tokens, err, want)
		}
	}
}

func TestReadFileRefuses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.dict")
	for text, want := range map[string]string{
		"word":                              ":1: want a token in double quotes",
		"\n\"open":                          ":2: want a token in double quotes",
		`"`:                                 ":1: want a token in double quotes",
		`"a" # why`:                         ":1: want a token in double quotes",
		"two words\nthree\n":                ":1: want a token in double quotes",
		"\x7fELF\n\x00\x01\n":               ":1: want a token in double quotes",
		`"\q"`:                              ":1: the only escapes",
		`"\x4"`:                             ":1: the only escapes",
		`"a\"`:                              ":1: the only escapes",
		strings.Repeat("\n", MaxFileSize+1): ": larger than the limit of 4 MiB",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(path, func(text string) { t.Error(text) }); err == nil || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("reading %.20q: %v; want %s", text, err, want)
		}
	}
}

func TestReadFileSkipsMalformedLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tags.dict")
	for text, want := range map[string]string{
		"\"<a>\"\n\"<b>\n\"<c>\"\n":      "skipping " + path + ":2: want a token in double quotes",
		"\"<a>\"\nb\n\"\\q\"\n\"<c>\"\n": "skipping 2 lines, the first at " + path + ":2: want a token in double quotes",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		var warnings []string
		tokens, err := ReadFile(path, func(text string) { warnings = append(warnings, text) })
		if err != nil || fmt.Sprintf("%s", tokens) != "[<a> <c>]" || len(warnings) != 1 || !strings.HasPrefix(warnings[0], want) {
			t.Errorf("reading %q: %q, %v, with warnings %q; want %s", text, tokens, err, warnings, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		// Both what was parsed and any bytes at all survive being written.
		tokens, _ := Parse(data)
		tokens = append(tokens, append([]byte("."), data...))
		if again, err := Parse(Format(tokens)); err != nil || !slices.EqualFunc(again, tokens, bytes.Equal) {
			t.Errorf("%q is read back as %q, %v", tokens, again, err)
		}
	})
}

func TestFromSource(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":    {Data: []byte("module example.com/m\n")},
		"m_test.go": {Data: []byte(`package m; import "testing"; func FuzzM(f *testing.F) { f.Add("seed"); f.Fatal("message") }`)},
		"m.go": {Data: []byte(`package m
			import ("errors"; _ "example.com/m/dep")
			type T struct { A struct { B int ` + "`xml:\"inner\"`" + ` } ` + "`json:\"field,omitempty\"`" + ` }
			var _ = errors.New("this is no keyword")
			var _, _, _, _, _, _ = "seed", 'é', "(GET|PUT)", 4096, 2.5, "` + strings.Repeat("x", maxToken+1) + `"`)},
		"dep/dep.go":       {Data: []byte(`package dep; const _ = "far"`)},
		"unused/unused.go": {Data: []byte(`package unused; const _ = "unused"`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	tool, err := toolchain.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	d, err := FromSource(t.Context(), tool, target.Target{Key: target.Key{Package: "example.com/m"}, File: filepath.Join(dir, "m_test.go")})
	want := `["seed" "field" "inner" "é" "(GET|PUT)" "GET" "PUT" "far"] [4096] [2.5]`
	if got := fmt.Sprintf("%q %v %v", d.Tokens, d.Integers, d.Floats); err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
