package finding

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// firstFormat is a finding as version 1 of the store holds it, which every later gnaw must read.
const firstFormat = `{"id": "3fa9c1d07b52", "package": "example.com/p", "target": "FuzzX", "kind": "panic",
	"title": "bad in p.F", "message": "bad", "frames": [{"func": "p.F", "file": "p.go", "line": 5, "source": "panic(s)"}],
	"output": "", "bug": "panic||p.F|panic(s)|0", "input": ["string(\"\\xff\")", "int(-1)"], "status": "failing",
	"reproduces": true, "minimized": true, "count": 3, "seconds": 0.5, "found": "2001-02-03T04:05:06Z",
	"limits": {"timeout": 10000000000, "memory": 2147483648, "max_len": 1048576}, "build": {"tags": "x"}, "args": ["-test.short"]}`

func TestLoad(t *testing.T) {
	s := &store.Store{Dir: t.TempDir()}
	for name, text := range map[string]string{
		"3fa9c1d07b52.json":      firstFormat,
		"000000000000.json":      firstFormat[:50],
		"111111111111.json":      firstFormat,
		".3fa9c1d07b52.json1234": "what a kill leaves of a write",
		"notes.json":             "{}",
	} {
		if err := s.Write("findings/"+name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	var warnings []string
	got, err := Load(s, func(text string) { warnings = append(warnings, text) })
	want := []Finding{{
		ID: "3fa9c1d07b52", Package: "example.com/p", Target: "FuzzX",
		Failure: detect.Failure{
			Kind: "panic", Title: "bad in p.F", Message: "bad", Bug: "panic||p.F|panic(s)|0",
			Frames: []detect.Frame{{Func: "p.F", File: "p.go", Line: 5, Source: "panic(s)"}},
		},
		Input:  corpus.Entry{corpus.ValueOf("\xff"), corpus.ValueOf(-1)},
		Status: Failing, Reproduces: true, Minimized: true, Count: 3, Seconds: 0.5, Found: time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC),
		Conditions: target.Conditions{Limits: target.DefaultLimits, Build: toolchain.Options{Tags: "x"}, Args: []string{"-test.short"}},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "000000000000.json") || !strings.Contains(warnings[1], "111111111111.json") {
		t.Errorf("warned %q, want one warning for each damaged file", warnings)
	}
}

func FuzzStoredFinding(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Finding
		if json.Unmarshal(data, &first) != nil {
			return
		}
		saved, err := json.Marshal(first)
		if err != nil {
			return // Package time reads zones that it does not write.
		}
		if err := json.Unmarshal(saved, &second); err != nil || !slices.Equal(second.Input, first.Input) || !second.SameBug(first) {
			t.Errorf("%+v is read back as %+v, %v", first, second, err)
		}
	})
}

// Committed gnaw.ignore files hold IDs.
func TestIDsAreStoredData(t *testing.T) {
	// The start of the SHA-256 of the three, joined by newlines.
	if got := idOf(target.Key{Package: "example.com/p", Name: "FuzzX"}, "exit|3|"); got != "caeb671491fb" {
		t.Errorf("got %s", got)
	}
}

func TestPick(t *testing.T) {
	findings := []Finding{{ID: "3fa9c1d07b52"}, {ID: "3fb000000000"}}
	for prefix, want := range map[string]string{"3fa": "3fa9c1d07b52", "3FB": "3fb000000000", "3f": "more than one", "4": "no finding", "": "no finding"} {
		if f, err := Pick(findings, prefix); f.ID != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("Pick(%q) = %q, %v; want %s", prefix, f.ID, err, want)
		}
	}
}

func TestSortKeepsABugTogether(t *testing.T) {
	in := func(id, name, file string) Finding {
		return Finding{ID: id, Target: name, Failure: detect.Failure{Bug: "alike", Frames: []detect.Frame{{File: file}}}}
	}
	findings := []Finding{in("3", "FuzzB", "other/p.go"), in("2", "FuzzC", "p.go"), in("1", "FuzzA", "p.go")}
	Sort(findings)
	if got := findings[0].ID + findings[1].ID + findings[2].ID; got != "123" {
		t.Errorf("the order is %s", got)
	}
}

func TestIgnore(t *testing.T) {
	f := Finding{ID: "3fa9c1d07b52", Package: "p", Target: "FuzzX", Failure: detect.Failure{Title: "two\n000000000000 lines\x1b"}}
	const entry = "\n# p.FuzzX \"two\\n000000000000 lines\\x1b\"\n3fa9c1d07b52 known bug\n"
	for before, added := range map[string]string{
		"":                             "# Findings that gnaw does not count: an ID and a reason on each line.\n" + entry,
		"111111111111 no newline":      "\n" + entry,
		"\ufeff111111111111\tCRLF\r\n": strings.ReplaceAll(entry, "\n", "\r\n"),
		"3FA9C1D07B52 there already\n": "",
	} {
		root := t.TempDir()
		path := filepath.Join(root, IgnoreFile)
		if err := os.WriteFile(path, []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		isNew, err := Ignore(root, f, " known\nbug ")
		if got, _ := os.ReadFile(path); err != nil || isNew != (added != "") || string(got) != before+added {
			t.Errorf("%q becomes %q (%t, %v), want %q added", before, got, isNew, err, added)
		}
		if ignored, err := LoadIgnored(root); err != nil || !ignored.Has(f) {
			t.Errorf("%q then ignores %v, %v", before, ignored, err)
		}
	}
}

func TestParseIgnoredRefuses(t *testing.T) {
	for _, line := range []string{"3fa9c1d07b52", "3fa9 a prefix", "<<<<<<< HEAD", "3fa9c1d07b5g not hexadecimal"} {
		if _, err := parseIgnored([]byte("# first\n" + line)); err == nil || !strings.HasPrefix(err.Error(), "2: ") {
			t.Errorf("%q gives %v, want an error in line 2", line, err)
		}
	}
}

func FuzzParseIgnored(f *testing.F) {
	f.Fuzz(func(t *testing.T, text string) {
		want, err := parseIgnored([]byte(text))
		if err != nil {
			return
		}
		for id := range want {
			if !want.Has(Finding{ID: id}) || !strings.Contains(strings.ToLower(text), id) {
				t.Errorf("%q ignores %q for the reason %q", text, id, want[id])
			}
		}
		if got, err := parseIgnored([]byte(strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || !maps.Equal(got, want) {
			t.Errorf("with CRLF it ignores %v (%v), and without %v", got, err, want)
		}
	})
}

func TestIgnoreAtOnceThroughALink(t *testing.T) {
	root, shared := t.TempDir(), filepath.Join(t.TempDir(), "shared")
	if err := errors.Join(os.WriteFile(shared, nil, 0o666), os.Symlink(shared, filepath.Join(root, IgnoreFile))); err != nil {
		t.Fatal(err)
	}
	const n = 20
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			if _, err := Ignore(root, Finding{ID: fmt.Sprintf("%012d", i)}, "known"); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	data, _ := os.ReadFile(shared)
	if ignored, err := parseIgnored(data); err != nil || len(ignored) != n {
		t.Errorf("the linked file ignores %d findings (%v), want %d", len(ignored), err, n)
	}
}

// Format 1 knew no causes, and gave a line's failures the line's ID.
func TestIgnoreByLineAndByCause(t *testing.T) {
	caused := func(cause string) Finding {
		f := Finding{Package: "p", Target: "FuzzX", Failure: detect.Failure{Bug: "assertion||p.FuzzX|t.Fatal(err)|0", Cause: cause}}
		f.ID = idOf(f.Key(), f.Identity())
		return f
	}
	label, money := caused("bad label"), caused("money lost")
	stored := label
	stored.ID = idOf(label.Key(), label.Bug)
	recovered := Finding{Package: "p", Target: "FuzzX", Failure: detect.Failure{Bug: "panic||p.F|panic(s)|0", Reporter: label.Bug}}
	if line := (Ignored{stored.ID: "known"}); !line.Has(label) || !line.Has(money) || !line.Has(recovered) {
		t.Error("the line's ID does not ignore all that the line reports")
	}
	root := t.TempDir()
	if _, err := Ignore(root, stored, "known"); err != nil {
		t.Fatal(err)
	}
	if ignored, err := LoadIgnored(root); err != nil || !ignored.Has(stored) || !ignored.Has(label) || ignored.Has(money) {
		t.Errorf("ignoring a finding with the line's ID gives %v, %v; want its own cause alone", ignored, err)
	}
}

func TestLimitsCountOnlyWhatFailsTheRun(t *testing.T) {
	fill := func(n int, bug func(int) string, ignore bool) *Triage {
		triage := NewTriage(TriageConfig{Ignored: Ignored{}, Warn: func(string) {}})
		for i := range n {
			f := &Finding{ID: fmt.Sprint(i), Failure: detect.Failure{Bug: bug(i), Cause: fmt.Sprint(i)}}
			if triage.remember(f, f.Identity()); ignore {
				triage.Ignored[f.ID] = "known"
			}
		}
		return triage
	}
	spread, oneLine := func(i int) string { return fmt.Sprint("line ", i) }, func(int) string { return "line" }
	for _, tt := range []struct {
		name   string
		triage *Triage
		bug    string
		full   bool
	}{
		{"a full target", fill(MaxPerTarget, spread, false), "new", true},
		{"all of it ignored", fill(MaxPerTarget, spread, true), "new", false},
		{"a full line", fill(maxPerLine, oneLine, false), "line", true},
		{"another line", fill(maxPerLine, oneLine, false), "new", false},
		{"its causes ignored", fill(maxPerLine, oneLine, true), "line", false},
	} {
		if got := tt.triage.isFull(Finding{Failure: detect.Failure{Bug: tt.bug}}); got != tt.full {
			t.Errorf("%s: full is %t", tt.name, got)
		}
	}
}
