package worker

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// fakeTesting does by hand what the patched package testing does for a worker.
type fakeTesting struct {
	dirty  atomic.Bool
	output string
}

func (f *fakeTesting) target(fn any, seeds ...[]any) Target {
	target := Target{Func: reflect.ValueOf(fn), Dirty: &f.dirty, Run: f.run}
	for _, seed := range seeds {
		var values []reflect.Value
		for _, v := range seed {
			values = append(values, reflect.ValueOf(v))
		}
		target.Seeds = append(target.Seeds, values)
	}
	return target
}

func (f *fakeTesting) run(body func(*testing.T)) (passed bool, output string) {
	t, done := new(testing.T), make(chan struct{})
	f.output = ""
	go func() {
		defer close(done)
		body(t)
	}()
	<-done
	return !t.Failed(), f.output
}

// obey is a fuzz function that does what the first word of its input says.
func (f *fakeTesting) obey(t *testing.T, input string) {
	switch action, rest, _ := strings.Cut(input, " "); action {
	case "cleanup":
		f.dirty.Store(true)
	case "skip":
		f.dirty.Store(true)
		t.SkipNow()
	case "fatal":
		f.dirty.Store(true)
		f.output = "    a_test.go:7: " + rest + "\n"
		t.FailNow()
	case "panic":
		panic(rest)
	case "index":
		_ = []int{}[len(rest)]
	case "slice":
		_ = rest[len(input):]
	case "goexit":
		runtime.Goexit()
	}
}

func feed(target Target, inputs ...string) (verdicts []Verdict) {
	Feed(target, func() ([]byte, bool) {
		if len(verdicts) == len(inputs) {
			return nil, false
		}
		return []byte(inputs[len(verdicts)]), true
	}, func(v Verdict) { verdicts = append(verdicts, v) })
	return verdicts
}

func TestFeedGivesEachInputItsVerdict(t *testing.T) {
	var f fakeTesting
	for input, failure := range map[string]string{
		"pass":    `^$`,
		"cleanup": `^$`,
		"skip":    `^$`,
		// ClusterFuzz names a bug after the line that starts "panic: " and the first frames.
		"fatal wrong": `^    a_test.go:7: wrong\npanic: test failed at a_test.go:7\n$`,
		"panic boom":  `^panic: boom\n\ngoroutine .*\npanic\(.*\n.*\n.*\.obey\(`,
		"goexit":      `^panic: `,
	} {
		got := feed(f.target(f.obey), "pass", input, "pass")
		if !regexp.MustCompile(failure).MatchString(got[1].Failure) || got[1].Skipped != (input == "skip") {
			t.Errorf("%s: got %+v, want a failure that matches %s", input, got[1], failure)
		}
		if got[0] != (Verdict{}) || got[2] != (Verdict{}) {
			t.Errorf("%s: the inputs around it end with %+v and %+v", input, got[0], got[2])
		}
	}
}

func TestInputsShareATUntilOneDirtiesIt(t *testing.T) {
	var f fakeTesting
	var ts []*testing.T
	var got []int
	feed(f.target(func(t *testing.T, input string) {
		ts = slices.Compact(append(ts, t))
		got = append(got, len(ts))
		f.obey(t, input)
	}), "pass", "pass", "cleanup", "pass", "panic", "skip", "pass")
	if want := []int{1, 1, 1, 2, 2, 3, 4}; !slices.Equal(got, want) {
		t.Errorf("the inputs ran in the Ts %v, want %v", got, want)
	}
}

func TestTheTargetOwnsItsBytes(t *testing.T) {
	inputs := []string{"a", "bcd", "", strings.Repeat("e", chunkSize+1), "f"}
	var kept [][]byte
	feed(new(fakeTesting).target(func(_ *testing.T, b []byte) { kept = append(kept, b) }), inputs...)
	for i, b := range kept {
		if address := uintptr(unsafe.Pointer(unsafe.SliceData(b))); string(b) != inputs[i] || cap(b) != len(b) || address%8 != 0 {
			t.Errorf("input %d is now %.9q, with room for %d at %#x", i, b, cap(b), address)
		}
	}
}

func TestSeedsComeBackAsTheirValues(t *testing.T) {
	var got string
	target := new(fakeTesting).target(func(_ *testing.T, s string, n int8, b []byte, ok bool) {
		got = fmt.Sprintf("%s %d %x %t", s, n, b, ok)
	}, []any{"ab", int8(-7), []byte{1, 2}, true})
	hello := Describe(target)
	if want := (arg.Signature{arg.String, arg.Int8, arg.Bytes, arg.Bool}); !slices.Equal(hello.Signature, want) || hello.Problem != "" {
		t.Fatalf("got %+v, want the signature %v", hello, want)
	}
	if want := "\x02\x00\x00\x00\xf9\x01ab\x01\x02"; string(bytes.Join(hello.Seeds, nil)) != want {
		t.Fatalf("the seeds are %q, want %q", hello.Seeds, want)
	}
	if feed(target, string(hello.Seeds[0])); got != "ab -7 0102 true" {
		t.Errorf("the target got %q", got)
	}
}

func TestASeedOfOtherTypesIsAProblem(t *testing.T) {
	var f fakeTesting
	got := Describe(f.target(f.obey, []any{"fits"}, []any{1})).Problem
	if want := "f.Add gives seed#1 the types (int), but the fuzz function takes (string)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
