package auto

import (
	"errors"
	"go/ast"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// search lists the targets of testdata/module.txtar, none of which is ever run.
func search(t *testing.T) target.Listing {
	t.Helper()
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOWORK", "")
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err := errors.Join(err, os.CopyFS(dir, files)); err != nil {
		t.Fatal(err)
	}
	tool, err := toolchain.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	l, err := Search(t.Context(), tool, []string{"./..."})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func drafted(t *testing.T, l target.Listing, name string) target.Target {
	t.Helper()
	i := slices.IndexFunc(l.Targets, func(t target.Target) bool { return t.Name == target.GeneratedPrefix+name })
	if i < 0 {
		t.Fatalf("no target for %s; skipped are %+v", name, l.Skipped)
	}
	return l.Targets[i]
}

// code returns a draft's function on one line.
func code(t *testing.T, d target.Target) string {
	t.Helper()
	f, err := gosrc.Parse("", d.Draft.Files[d.Draft.FileName])
	if err != nil {
		t.Fatal(err)
	}
	funcs := f.Funcs()
	return strings.Join(strings.Fields(f.Text(funcs[slices.IndexFunc(funcs, func(fn *ast.FuncDecl) bool { return fn.Name.Name == d.Name })])), " ")
}

func TestSearch(t *testing.T) {
	l := search(t)

	t.Run("calls", func(t *testing.T) {
		for name, parts := range map[string][]string{
			"Upper":               {"s string", "_ = m.Upper(s)"},
			"Expand":              {"m.Expand(s)"},
			"Safe":                {"m.Safe(s)"},
			"ByHarmlessInterface": {"m.ByHarmlessInterface(s)"},
			"Parse":               {"helper.Parse(s)"},
			"Clean":               {"m.Clean(m.Path(input))"},
			"Generic":             {"m.Generic[string](s)"},
			"Keys":                {"m.Keys(data, strings.Fields(keys)...)"},
			"Convert":             {"context.Background(), io.Discard, bytes.NewReader(data)", "[]m.Mode{m.Fast, m.Careful}[mode%2]", "1+int(width%64)", "&m.Options{ Strict: strict, }"},
			"Unmarshal":           {"new(any)"},
			"Render":              {"append(options, m.WithStrict())", "m.Render(text, options...)"},
			"Pattern_Match":       {"m.Compile(pattern)", "if err != nil", ".Match(s)"},
			"Decoder_Decode":      {"m.NewDecoder(bytes.NewReader(data))", "for i := 0; i <= len(data); i++", "break", "doc.Title()", "range doc.Items", "item.First()", "count < 20"},
			"Cents_UnmarshalJSON": {"var cents m.Cents", "json.Unmarshal(data, &cents)"},
			"Serve":               {"m.Serve(httptest.NewRecorder(), req)", `req.Header.Set("X-Range", xRangeHeader)`},
			"Routes":              {"handler.ServeHTTP(httptest.NewRecorder(), req)", "X-Range"},

			"Cents_UnmarshalJSON_RoundTrip": {"v.MarshalJSON()", "json.Unmarshal(written, &again)", "again != v"},
			// A value may keep the spelling of a string, or the unused end of a buffer, so only the texts are compared.
			"Digest_UnmarshalBinary_RoundTrip": {"!bytes.Equal(second, written)"},
			"ParseVersion_RoundTrip":           {"m.ParseVersion(written)", "second != written"},
		} {
			got := code(t, drafted(t, l, name))
			for _, part := range parts {
				if !strings.Contains(got, part) {
					t.Errorf("%s lacks %q", got, part)
				}
			}
		}
	})

	t.Run("a result's other methods are the caller's duty", func(t *testing.T) {
		got := code(t, drafted(t, l, "Decoder_Decode"))
		for _, method := range []string{"Reset", "At", "Number"} {
			if strings.Contains(got, "doc."+method+"(") {
				t.Errorf("%s calls %s", got, method)
			}
		}
	})

	t.Run("skipped", func(t *testing.T) {
		for name, why := range map[string]string{
			"MustParse":   "its name says that it panics",
			"Announced":   "its doc says that it panics",
			"Uint16":      `sets a condition ("must")`,
			"Prefix":      "n is a position",
			"Encode":      "dst is a buffer",
			"Logf":        "format is a format",
			"Query":       "in is a format",
			"Variable":    "takes the form of name for granted",
			"OptedOut":    "//gnaw:no-auto",
			"Load":        "path names a file",
			"LoadGlob":    "pattern names a file",
			"Store":       "only keeps",
			"Wait":        "cannot make its argument done",
			"Conn.Greet":  "no constructor of Conn",
			"Callback":    "does not compile",
			"Tested":      "a written target calls it",
			"Unquote":     "internal",
			"NewDecoder":  "targets of its result's methods",
			"Forget":      "delete files (os.RemoveAll in m.remove)",
			"ByTable":     "start a process",
			"ByRegistry":  "delete files",
			"ByInterface": "use the network (http.Get in m.webSink.put)",
		} {
			i := slices.IndexFunc(l.Skipped, func(s target.Skipped) bool { return s.Func == name })
			if i < 0 || !strings.Contains(l.Skipped[i].Why, why) {
				t.Errorf("%s is not skipped because of %q: %+v", name, why, l.Skipped[max(i, 0)])
			}
		}
		for _, d := range l.Targets {
			if d.Draft != nil && slices.ContainsFunc(l.Skipped, func(s target.Skipped) bool { return d.Name == target.GeneratedPrefix+s.Func }) {
				t.Errorf("%s is both skipped and a target", d.Name)
			}
			if d.Name == target.GeneratedPrefix+"ParseTree_RoundTrip" {
				t.Error("a String for debugging has to read back")
			}
		}
	})

	t.Run("a package that does not parse", func(t *testing.T) {
		if len(l.Broken) != 1 || l.Broken[0].Package != "example.com/m/broken" {
			t.Errorf("broken are %+v", l.Broken)
		}
	})

	t.Run("more code gets more time", func(t *testing.T) {
		if wide, narrow := drafted(t, l, "Decoder_Decode").Draft, drafted(t, l, "Generic").Draft; wide.Share <= narrow.Share || narrow.Weight != 1 {
			t.Errorf("shares of %v and %v, and a weight of %d for one statement", wide.Share, narrow.Share, narrow.Weight)
		}
	})

	t.Run("routes are seeds", func(t *testing.T) {
		if paths := drafted(t, l, "Routes").Draft.Params[1].Examples; !slices.Contains(paths, "items/1?page=1") {
			t.Errorf("the paths are %q", paths)
		}
	})

	t.Run("a struct that JSON is decoded into is a seed", func(t *testing.T) {
		if got := drafted(t, l, "ParseConfig").Draft.Params[0].Examples; !slices.Equal(got, []string{`{"port":1,"Hosts":[{"Name":"a"}]}`}) {
			t.Errorf("the seeds are %q", got)
		}
	})

	t.Run("a target is built where its function is", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			return
		}
		d := drafted(t, l, "Tagged").Draft
		if !strings.HasSuffix(d.FileName, "_linux_test.go") || !strings.HasPrefix(string(d.Files[d.FileName]), "//go:build !purego\n") {
			t.Errorf("%s is\n%s", d.FileName, d.Files[d.FileName])
		}
	})

	t.Run("Keep", func(t *testing.T) {
		d := drafted(t, l, "Upper")
		source, err := Keep([]target.Target{d}, map[target.Key][]corpus.Entry{d.Key: {{corpus.ValueOf("a\n`*/")}}})
		if got := string(source); err != nil || !strings.Contains(got, "f.Add(\"a\\n`*/\")") || strings.Contains(got, "Convert") || strings.Contains(got, `"bytes"`) {
			t.Errorf("got %v and\n%s", err, got)
		}
	})
}

func TestMayImport(t *testing.T) {
	for _, tt := range []struct {
		from, to string
		want     bool
	}{
		{"a/b", "c/d", true}, {"a", "a/internal/x", true}, {"a/b", "a/internal", true},
		{"ab", "a/internal/x", false}, {"a", "a/b/internal/x", false}, {"a", "internal/abi", false},
	} {
		if got := mayImport(tt.from, tt.to); got != tt.want {
			t.Errorf("mayImport(%q, %q) = %v", tt.from, tt.to, got)
		}
	}
}
