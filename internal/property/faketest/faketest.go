// Package faketest stands in for a test that is expected to fail, so that a real test can read what it printed.
package faketest

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// A Test records its verdict and its log. It has only the methods that our packages call.
type Test struct {
	testing.TB
	log    strings.Builder
	failed bool
}

// Run runs f as a test, and waits for it to end.
func Run(f func(testing.TB)) *Test {
	t, done := &Test{}, make(chan struct{})
	go func() {
		defer close(done)
		f(t)
	}()
	<-done
	return t
}

// Passed requires that the test passed, with the texts in its log in this order.
func (t *Test) Passed(actual testing.TB, texts ...string) {
	actual.Helper()
	t.want(actual, false, texts)
}

// FailedWith requires that the test failed, with the texts in its log in this order.
func (t *Test) FailedWith(actual testing.TB, texts ...string) {
	actual.Helper()
	t.want(actual, true, texts)
}

func (t *Test) want(actual testing.TB, failed bool, texts []string) {
	actual.Helper()
	if t.failed != failed {
		actual.Fatalf("failed = %v, want %v; the log is:\n%s", t.failed, failed, t)
	}
	rest := t.String()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			actual.Fatalf("the log lacks %q:\n%s", text, t)
		}
	}
}

// String returns the log.
func (t *Test) String() string { return t.log.String() }

// Helper implements [testing.TB].
func (t *Test) Helper() {}

// Name implements [testing.TB].
func (t *Test) Name() string { return "TestX" }

// Output implements [testing.TB].
func (t *Test) Output() io.Writer { return &t.log }

// Logf implements [testing.TB].
func (t *Test) Logf(format string, args ...any) { fmt.Fprintf(&t.log, format+"\n", args...) }

// FailNow implements [testing.TB].
func (t *Test) FailNow() {
	t.failed = true
	runtime.Goexit()
}

// Fatal implements [testing.TB].
func (t *Test) Fatal(args ...any) { t.Fatalf("%s", fmt.Sprint(args...)) }

// Fatalf implements [testing.TB].
func (t *Test) Fatalf(format string, args ...any) {
	t.Logf(format, args...)
	t.FailNow()
}
