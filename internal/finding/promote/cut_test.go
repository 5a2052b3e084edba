package promote

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// In each body, the line with FAILS is the failing one, and those with GOES are not in the test.
var cuts = map[string]string{
	"Checks": `
		if !valid(s) { return }
		short := trim(s) // GOES
		if len(short) > len(s) { t.Errorf("grew") } // GOES
		v, err := parse(s)
		if err != nil { t.Fatal(err) }
		if v.n < 0 { t.Error("negative") } // GOES
		if v.n > 9 { t.Error("FAILS") }
		if trim(s) == "" { t.Error("empty") } // GOES`,
	"Effects": `
		var v value
		if v.add(s) != 1 { t.Error("first") }
		if !grow(&v) { t.Error("second") }
		register(s)
		if s == "" { t.Skip() }
		if v.n > 9 { t.Error("FAILS") }`,
	"Deferred": `
		var v value
		defer func() { if v.n == 0 { t.Error("FAILS") } }()
		v.add(s)`,
	"Goroutine": `
		done := make(chan bool)
		go func() { done <- valid(s) }()
		if valid(s) { t.Error("FAILS") }
		<-done`,
	"Results": `
		v, err := parse(s) // FAILS
		if err == nil && v.n < 0 { t.Error("negative") } // GOES`,
}

func TestCut(t *testing.T) {
	source := []byte(`package p
import "testing"
type value struct{ n int }
func (v *value) add(string) int { return 0 }
func grow(*value) bool { return true }
func register(string) {}
func valid(string) bool { return true }
func trim(s string) string { return s }
func parse(string) (value, error) { return value{}, nil }
`)
	failing := map[string]int{}
	for name, body := range cuts {
		source = fmt.Appendf(source, "func Fuzz%s(f *testing.F) {\nf.Fuzz(func(t *testing.T, s string) {%s\n})\n}\n", name, body)
		failing[name] = 1 + bytes.Count(source[:bytes.LastIndex(source, []byte("FAILS"))], []byte("\n"))
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"go.mod": {Data: []byte("module m\n")}, "p_test.go": {Data: source}}); err != nil {
		t.Fatal(err)
	}
	e := exampleIn(t, dir)
	for name, body := range cuts {
		e.target.Name, e.failing = "Fuzz"+name, []int{failing[name]}
		d, err := e.draft(style{cut: true})
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.DeleteFunc(strings.Split(body, "\n"), func(line string) bool { return strings.Contains(line, "GOES") })
		want := strings.Replace(strings.Join(lines, "\n"), "v, err := parse(s) // FAILS", "_, _ = parse(s) // FAILS", 1)
		_, got, _ := strings.Cut(string(d.source), "100))\n")
		if diff := cmp.Diff(strings.Fields(want+"\n}"), strings.Fields(got)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}
