package escape

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target/archives"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

// Code is a stand-in for a target: it only says which call it would make. One with no Op is none.
type code func(input string) meter.Call

func opens(path string) meter.Call { return meter.Call{Op: sink.Open, Text: []byte(path)} }
func asks(query string) meter.Call { return meter.Call{Op: sink.SQL, Text: []byte(query)} }

func starts(args ...string) meter.Call {
	return meter.Call{Op: sink.Exec, Text: []byte(strings.Join(args, "\x00"))}
}

func runs(script string) meter.Call { return starts("/none/sh", "-ec", script) }

func unless(refused bool, c meter.Call) meter.Call {
	if refused {
		return meter.Call{}
	}
	return c
}

// steer returns the name of the language out of whose place the input can be led, or "".
func steer(t *testing.T, c code, input string) string {
	t.Helper()
	run := func(_ context.Context, input corpus.Entry) ([]meter.Call, error) {
		if call := c(string(input.Raw())); call.Op != "" {
			return []meter.Call{call}, nil
		}
		return nil, nil
	}
	entry, err := corpus.FromRaw([]byte(input), "string")
	if err != nil {
		t.Fatal(err)
	}
	steered, err := Steer(t.Context(), run, entry, "/src/app")
	if err != nil {
		t.Fatal(err)
	}
	if steered == nil {
		return ""
	}
	language, _ := Arrived(c(string(steered.Raw())))
	return language.Name
}

func TestEscapes(t *testing.T) {
	replace := strings.ReplaceAll
	for name, tt := range map[string]struct {
		want string
		code code
	}{
		"joined":               {"path", func(s string) meter.Call { return opens(filepath.Join("/srv/www", s)) }},
		"relative":             {"path", func(s string) meter.Call { return opens("uploads/" + s + ".png") }},
		"behind a prefix":      {"path", func(s string) meter.Call { return opens("/srv/www/user-" + s) }},
		"dots deleted once":    {"path", func(s string) meter.Call { return opens("/srv/www/" + replace(s, "../", "")) }},
		"checked to be local":  {"", func(s string) meter.Call { return unless(!filepath.IsLocal(s), opens("/srv/www/"+s)) }},
		"cleaned from a root":  {"", func(s string) meter.Call { return opens("/srv/www" + filepath.Clean("/"+s)) }},
		"only its base":        {"", func(s string) meter.Call { return opens("/srv/www/" + filepath.Base(s)) }},
		"any path":             {"", opens},
		"made absolute":        {"", func(s string) meter.Call { return opens(filepath.Join("/src/app", s)) }},
		"a bare word":          {"command", func(s string) meter.Call { return runs("show " + s) }},
		"in single quotes":     {"command", func(s string) meter.Call { return runs("show '" + s + "'") }},
		"in double quotes":     {"command", func(s string) meter.Call { return runs(`show "` + replace(s, `"`, `\"`) + `"`) }},
		"only > forgotten":     {"command", func(s string) meter.Call { return unless(strings.ContainsAny(s, "$`;|&\n'\""), runs("show "+s)) }},
		"quoted for the shell": {"", func(s string) meter.Call { return runs("show '" + replace(s, "'", `'\''`) + "'") }},
		"a shell's argument":   {"", func(s string) meter.Call { return starts("/none/sh", "-c", `show "$1"`, "sh", s) }},
		"no shell":             {"", func(s string) meter.Call { return starts("/none/show", "-c", "x "+s) }},
		"any script":           {"", runs},
		"any script, later":    {"", func(s string) meter.Call { return runs("set -u; " + s) }},
		"a literal":            {"statement", func(s string) meter.Call { return asks("SELECT 1 FROM t WHERE a = '" + s + "'") }},
		"a number":             {"statement", func(s string) meter.Call { return asks("SELECT 1 FROM t WHERE a = " + s) }},
		"a quoted name":        {"statement", func(s string) meter.Call { return asks(`SELECT "` + s + `" FROM t`) }},
		"quotes doubled":       {"", func(s string) meter.Call { return asks("SELECT '" + replace(s, "'", "''") + "'") }},
		"quotes escaped":       {"", func(s string) meter.Call { return asks("SELECT '" + replace(replace(s, `\`, `\\`), "'", `\'`) + "'") }},
		"any condition":        {"", func(s string) meter.Call { return asks("SELECT 1 FROM t WHERE " + s) }},
		"any statement":        {"", asks},
	} {
		// The code takes its text from the middle of the input.
		field := func(input string) meter.Call {
			value, ok := strings.CutPrefix(input, "name=")
			return unless(!ok, tt.code(strings.TrimSuffix(value, "&end")))
		}
		for _, input := range []string{"name=kiwi&end", "name=", "name=a = b c"} {
			if got := steer(t, field, input); got != tt.want {
				t.Errorf("%s, from %q: got %q, want %q", name, input, got, tt.want)
			}
		}
	}
}

func TestArchivesAreMadeAgain(t *testing.T) {
	unzip := func(s string) string {
		if r, err := zip.NewReader(strings.NewReader(s), int64(len(s))); err == nil {
			return r.File[0].Name
		}
		return ""
	}
	untar := func(s string) string {
		if r, err := gzip.NewReader(bytes.NewBufferString(s)); err == nil {
			if header, err := tar.NewReader(r).Next(); err == nil {
				return header.Name
			}
		}
		return ""
	}
	for seed, firstName := range map[string]func(string) string{string(archives.Zip("a")): unzip, string(archives.Gzip(archives.Tar("a"))): untar} {
		if got := steer(t, func(s string) meter.Call { return opens(filepath.Join("/srv/out", firstName(s))) }, seed); got != "path" {
			t.Errorf("%.4q: got %q, want a path", seed, got)
		}
	}
}
