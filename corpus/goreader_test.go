package corpus_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

// TestAgreesWithGo holds the tables of the other tests, and random entries, against the toolchain's own reader.
func TestAgreesWithGo(t *testing.T) {
	read := goReader(t)
	agree := func(file string, want corpus.Entry) {
		t.Helper()
		var lines []string
		for _, v := range want {
			lines = append(lines, "read "+bits(v))
		}
		if got, ok := read(file, want.Types()...); !ok || !slices.Equal(got, lines) {
			t.Errorf("Go reads %q as %q, want %q", file, got, lines)
		}
	}
	for _, table := range []map[string]corpus.Value{written, tolerated} {
		for _, line := range slices.Sorted(maps.Keys(table)) {
			agree(header+line, corpus.Entry{table[line]})
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		e := randomEntry(t, r)
		agree(string(e.Marshal()), e)
	}

	for typ, lines := range refused {
		for _, line := range lines {
			if got, ok := read(header+line, typ); ok {
				t.Errorf("Go reads %s as %q", line, got)
			}
		}
	}
	for _, file := range refusedFiles {
		if got, ok := read(file, "int"); ok {
			t.Errorf("Go reads %q as %q", file, got)
		}
	}
}

// goReader returns a function that gives a file to a fuzz target of the given types, and returns what that received.
func goReader(t *testing.T) func(file string, types ...string) ([]string, bool) {
	dir := t.TempDir()
	binary, seeds := filepath.Join(dir, "reader.exe"), filepath.Join(dir, "testdata", "fuzz", "FuzzRead")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", binary, "./testdata/goreader").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.MkdirAll(seeds, 0o777); err != nil {
		t.Fatal(err)
	}
	return func(file string, types ...string) ([]string, bool) {
		writeFile(t, filepath.Join(seeds, "entry"), file)
		cmd := exec.Command(binary)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TYPES="+strings.Join(types, " "))
		out, err := cmd.Output()
		return regexp.MustCompile(`(?m)^read .*`).FindAllString(string(out), -1), err == nil
	}
}

// bits prints a value as testdata/goreader does.
func bits(v corpus.Value) string {
	if x, ok := corpus.As[float32](v); ok {
		return fmt.Sprintf("%#v", math.Float32bits(x))
	}
	if x, ok := corpus.As[float64](v); ok {
		return fmt.Sprintf("%#v", math.Float64bits(x))
	}
	return syntax[[]byte](v) + syntax[string](v) + syntax[bool](v) +
		syntax[int](v) + syntax[int8](v) + syntax[int16](v) + syntax[int32](v) + syntax[int64](v) +
		syntax[uint](v) + syntax[uint8](v) + syntax[uint16](v) + syntax[uint32](v) + syntax[uint64](v)
}

// syntax returns v in Go's syntax if it holds a T, and otherwise "".
func syntax[T corpus.Arg](v corpus.Value) string {
	if x, ok := corpus.As[T](v); ok {
		return fmt.Sprintf("%#v", x)
	}
	return ""
}
