package fuzz_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

var variables = []string{"GNAW_CASES", "GNAW_SEED", "GNAW_REPLAY", "GNAW_SHRINK_TIME", "GNAW_VERBOSE"}

// TestMain keeps the caller's settings from changing what the tests count.
func TestMain(m *testing.M) {
	for _, name := range variables {
		os.Unsetenv(name)
	}
	m.Run()
}

// result stands in for a test that is expected to fail.
type result struct {
	testing.TB
	strings.Builder
	failed bool
}

func (r *result) Helper()           {}
func (r *result) Name() string      { return "TestX" }
func (r *result) Output() io.Writer { return &r.Builder }

func (r *result) FailNow() {
	r.failed = true
	runtime.Goexit()
}

func (r *result) Fatalf(format string, args ...any) {
	fmt.Fprintf(r, format, args...)
	r.FailNow()
}

// check runs a property with seed 1, unless the options have another.
func check(property func(*fuzz.T), options ...fuzz.Option) *result {
	r, done := &result{}, make(chan struct{})
	go func() {
		defer close(done)
		fuzz.Check(r, property, append([]fuzz.Option{fuzz.Seed(1)}, options...)...)
	}()
	<-done
	return r
}

// want requires a verdict, and an output that holds the texts in order.
func (r *result) want(t *testing.T, failed bool, texts ...string) {
	t.Helper()
	if r.failed != failed {
		t.Fatalf("failed = %v, want %v; the output is:\n%s", r.failed, failed, r.String())
	}
	rest := r.String()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("the output lacks %q:\n%s", text, r.String())
		}
	}
}

// draws returns the reported values, as "a = 1; b = 2".
func (r *result) draws() string {
	var draws []string
	for line := range strings.Lines(r.String()) {
		if strings.HasPrefix(line, "        ") && strings.Contains(line, " = ") {
			draws = append(draws, strings.TrimSpace(line))
		}
	}
	return strings.Join(draws, "; ")
}

// below returns the prefix of a log entry for the line n lines below the call.
func below(n int) string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d: ", filepath.Base(file), line+n)
}
