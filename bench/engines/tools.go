package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// seed is the one input that every fuzzer starts from. Each FuzzRun adds the same.
const seed = "a"

// A tool is a fuzzer.
type tool struct {
	name  string
	raw   bool // it runs a func([]byte), and no native target
	build func(s *subject, binary string) error
	fuzz  func(session) (outcome, error)
}

var tools = []tool{
	{"gnaw", false, buildGnaw, func(s session) (outcome, error) { return fuzzGnaw(s, 1) }},
	{firstRelease, false, buildFirstRelease, func(s session) (outcome, error) { return fuzzGnaw(s, 1) }},
	{"go", false, buildGo, func(s session) (outcome, error) { return fuzzGo(s) }},
	{"go-nomin", false, buildGo, func(s session) (outcome, error) { return fuzzGo(s, "-test.fuzzminimizetime=0") }},
	{"go-fuzz", true, buildGoFuzz, fuzzGoFuzz},
	{"libfuzzer", true, buildLibFuzzer, func(s session) (outcome, error) { return fuzzLibFuzzer(s, 0) }},
	{"libfuzzer-vp", true, buildLibFuzzer, func(s session) (outcome, error) { return fuzzLibFuzzer(s, 1) }},
	{"afl", true, buildAFL, fuzzAFL},
	{twoWorkers, false, buildGnaw, func(s session) (outcome, error) { return fuzzGnaw(s, 2) }},
}

// twoWorkers is run only on request, since it needs a pair of cores.
const twoWorkers = "gnaw-2"

// runs reports whether the tool can run a subject and see its bug. No peer looks for leaks or escapes.
func (t tool) runs(s *subject) bool {
	if s.kind == "leak" || s.kind == escapeKind {
		return strings.HasPrefix(t.name, "gnaw")
	}
	return !t.raw || !isHurdle(s.suite)
}

func toolIndex(name string) int {
	return slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
}

// A session is the setting of one trial.
type session struct {
	subject      *subject
	binary, dir  string
	core         string
	seed         int
	length       time.Duration
	untilFailure bool
}

// An outcome is what a fuzzer did in a session.
type outcome struct {
	began        time.Time
	executions   int
	seconds      float64
	firstFailure float64 // in seconds; 0 if there was none
	corpus       string
	ownClock     bool // it gives times from its first input, and not from began
}

// wait returns the seconds from the first input to the first failure, or 0 if there was none. A peer is taken to have
// begun when it stored its first input, which is no earlier than it did.
func (o outcome) wait() float64 {
	if o.ownClock || o.firstFailure == 0 {
		return o.firstFailure
	}
	return max(shortestWait, o.firstFailure-cmp.Or(firstWritten(o.corpus, o.began), o.firstFailure))
}

// firstWritten returns how many seconds after began the first file of a directory was written, or 0 if none was.
func firstWritten(dir string, began time.Time) (first float64) {
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if info, err := f.Info(); err == nil && !f.IsDir() && info.ModTime().After(began) {
			after := info.ModTime().Sub(began).Seconds()
			first = min(after, cmp.Or(first, after))
		}
	}
	return first
}

// confine runs a command to which only two directories and Go's cache are writable: code that unpacks may write anywhere.
const confine = `for dir in "$0" "$1" "$(go env GOCACHE)"; do mount --bind "$dir" "$dir"; done
mount -o remount,bind,ro /; cd "$PWD"; shift; TMPDIR=$0 exec "$@"`

// pinned runs a program, and all that it starts, on the session's core. Some peers have no limit on memory, and some
// inputs would take all that the machine has.
func (s session) pinned(ctx context.Context, dir string, args ...string) (*transcript, error) {
	if s.subject.kind == escapeKind {
		args = slices.Concat([]string{"unshare", "--map-root-user", "--mount", "sh", "-ec", confine, s.dir, s.subject.module}, args)
	}
	cmd := exec.CommandContext(ctx, "taskset", slices.Concat([]string{"-c", s.core, "prlimit", fmt.Sprint("--data=", 4<<30)}, args)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out := new(transcript)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	return out, failure(cmd, cmd.Run(), out.String())
}

// A transcript is all that a fuzzer printed.
type transcript struct {
	text strings.Builder
	// failed is when it began to report a failure. libFuzzer exits a quarter of a second later, which is longer than
	// it takes to find some bugs.
	failed time.Time
}

func (t *transcript) Write(p []byte) (int, error) {
	if t.failed.IsZero() && (bytes.Contains(p, []byte("panic: ")) || bytes.Contains(p, []byte("--- FAIL")) || exhaustion.Match(p)) {
		t.failed = time.Now()
	}
	return t.text.Write(p)
}

func (t *transcript) String() string { return t.text.String() }

// restarting runs a fuzzer that stops at its first failure again and again, until the session's time is up.
func (s session) restarting(corpus string, executions *regexp.Regexp, args func(left time.Duration, round int) []string) outcome {
	o := outcome{began: time.Now(), corpus: corpus}
	for round := 0; s.length-time.Since(o.began) > time.Second/2; round++ {
		// A failure is no error of the benchmark's, and a fuzzer that cannot start shows as no executions.
		out, _ := s.pinned(context.Background(), s.dir, args(s.length-time.Since(o.began), round)...)
		o.executions += lastNumber(executions, out.String())
		if o.firstFailure == 0 && s.isSought(out.String()) {
			if o.firstFailure = out.failed.Sub(o.began).Seconds(); s.untilFailure {
				break
			}
		}
		os.RemoveAll(filepath.Join(s.dir, "testdata"))
	}
	o.seconds = time.Since(o.began).Seconds()
	return o
}

// exhaustion is how a peer shows a cost. Any one counts for it, whether or not it is the known bug.
var exhaustion = regexp.MustCompile(`libFuzzer: (timeout|out-of-memory)|fatal error: |hung or terminated`)

// isSought reports whether a peer's output shows the failure that is timed. Go reports a hang as a panic, too.
func (s session) isSought(out string) bool {
	if isHurdle(s.subject.suite) {
		return strings.Contains(out, "--- FAIL")
	}
	if s.subject.suite == fixSuite && s.subject.kind != panicKind {
		return exhaustion.MatchString(out)
	}
	return strings.Contains(out, "panic: ") && !strings.Contains(out, "panic: deadlocked")
}

func lastNumber(pattern *regexp.Regexp, text string) (n int) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		n, _ = strconv.Atoi(m[1])
	}
	return n
}

func (s session) seeded(dir string) (string, error) {
	dir = filepath.Join(s.dir, dir)
	return dir, cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "seed"), []byte(seed), 0o666))
}
