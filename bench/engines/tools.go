package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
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
	{"gnaw", false, buildGnaw, fuzzGnaw},
	{"go", false, buildGo, func(s session) (outcome, error) { return fuzzGo(s) }},
	{"go-nomin", false, buildGo, func(s session) (outcome, error) { return fuzzGo(s, "-test.fuzzminimizetime=0") }},
	{"go-fuzz", true, buildGoFuzz, fuzzGoFuzz},
	{"libfuzzer", true, buildLibFuzzer, fuzzLibFuzzer},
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
}

// pinned runs a program, and all that it starts, on the session's core. Some peers have no limit on memory, and some
// inputs would take all that the machine has.
func (s session) pinned(dir string, args ...string) (string, error) {
	return command(dir, "taskset", slices.Concat([]string{"-c", s.core, "prlimit", fmt.Sprint("--data=", 4<<30)}, args)...)
}

// restarting runs a fuzzer that stops at its first failure again and again, until the session's time is up.
func (s session) restarting(corpus string, executions *regexp.Regexp, args func(left time.Duration, round int) []string) outcome {
	o := outcome{began: time.Now(), corpus: corpus}
	for round := 0; s.length-time.Since(o.began) > time.Second/2; round++ {
		// A failure is no error of the benchmark's, and a fuzzer that cannot start shows as no executions.
		out, _ := s.pinned(s.dir, args(s.length-time.Since(o.began), round)...)
		o.executions += lastNumber(executions, out)
		if o.firstFailure == 0 && s.isSought(out) {
			if o.firstFailure = time.Since(o.began).Seconds(); s.untilFailure {
				break
			}
		}
		os.RemoveAll(filepath.Join(s.dir, "testdata"))
	}
	o.seconds = time.Since(o.began).Seconds()
	return o
}

// isSought reports whether a peer's output shows the failure that is timed. Go reports a hang as a panic, too.
func (s session) isSought(out string) bool {
	if s.subject.suite == hurdleSuite {
		return strings.Contains(out, "--- FAIL")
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

// buildGnaw builds the command, and runs it once so that the build cache is warm.
func buildGnaw(s *subject, binary string) error {
	if _, err := command("../..", "go", "build", "-o", binary, "./cmd/gnaw"); err != nil {
		return err
	}
	_, err := command(s.dir(), binary, "run", "--time=1x", "--target="+s.pattern(), "--dir="+binary+"-warm")
	return err
}

func fuzzGnaw(s session) (outcome, error) {
	store := filepath.Join(s.dir, "store")
	args := []string{
		s.binary, "run", "--json", "--workers=1", "--target=" + s.subject.pattern(), "--dir=" + store,
		"--time=" + s.length.String(), "--seed=" + strconv.Itoa(s.seed),
	}
	if s.untilFailure {
		args = append(args, "--fail-fast")
	}
	began := time.Now()
	out, runErr := s.pinned(s.subject.dir(), args...)
	var result struct {
		Targets []struct {
			Executions int
			Seconds    float64
		}
		Findings []struct {
			Kind    string
			Seconds float64
		}
	}
	if err := json.Unmarshal([]byte(out[max(0, strings.Index(out, "{\n")):]), &result); err != nil {
		return outcome{}, cmp.Or(runErr, err)
	}
	o := outcome{
		began: began, executions: result.Targets[0].Executions, seconds: result.Targets[0].Seconds,
		corpus: filepath.Join(store, "corpus", s.subject.importPath(), s.subject.target),
	}
	for _, f := range result.Findings {
		if (f.Kind == "panic" || s.subject.suite == hurdleSuite) && (o.firstFailure == 0 || f.Seconds < o.firstFailure) {
			o.firstFailure = f.Seconds
		}
	}
	return o, nil
}

func buildGo(s *subject, binary string) error {
	_, err := command(s.dir(), "go", "test", "-c", "-fuzz=.", "-o", binary)
	return err
}

var goExecutions = regexp.MustCompile(`execs: (\d+)`)

func fuzzGo(s session, flags ...string) (outcome, error) {
	cache := filepath.Join(s.dir, "cache")
	return s.restarting(filepath.Join(cache, s.subject.target), goExecutions, func(left time.Duration, _ int) []string {
		return append([]string{
			s.binary, "-test.run=^$", "-test.fuzz=" + s.subject.pattern(), "-test.parallel=1",
			"-test.fuzzcachedir=" + cache, "-test.fuzztime=" + left.String(),
		}, flags...)
	}), nil
}

const goFuzzEntry = `package entry

import subject "SUBJECT"

func Fuzz(data []byte) int {
	subject.Run(data)
	return 0
}
`

// goFuzzVersion is the last one that builds on current Go.
const goFuzzVersion = "v0.0.0-20240924070022-e577bee5275c"

func buildGoFuzz(s *subject, binary string) error {
	dir, err := s.addPackage("gofuzz.go", []byte(goFuzzEntry))
	if err != nil {
		return err
	}
	if _, err := command(dir, "go", "get", "github.com/dvyukov/go-fuzz/go-fuzz-dep@"+goFuzzVersion); err != nil {
		return err
	}
	_, err = command(dir, "go-fuzz-build", "-o", binary)
	return err
}

// goFuzzRate returns the inputs a second between the first and the last line of statistics. go-fuzz prints one every
// three seconds, with a count that is three seconds old, so its own figure is too low for a short run.
func goFuzzRate(out string) float64 {
	lines := goExecutions.FindAllString(out, -1)
	if len(lines) < 2 {
		return 0
	}
	return float64(lastNumber(goExecutions, out)-lastNumber(goExecutions, lines[0])) / float64(3*(len(lines)-1))
}

func fuzzGoFuzz(s session) (outcome, error) {
	dir, err := s.seeded("corpus")
	if err != nil {
		return outcome{}, err
	}
	o := outcome{began: time.Now(), corpus: dir, seconds: s.length.Seconds()}
	// It has no limit of its own, goes on past failures, and takes the interrupt for the end.
	out, _ := s.pinned(s.dir, "timeout", "--signal=INT", "--kill-after=5", fmt.Sprint(o.seconds), "go-fuzz", "-procs=1", "-bin="+s.binary, "-workdir=.")
	o.executions = int(goFuzzRate(out) * o.seconds)
	outputs, _ := filepath.Glob(filepath.Join(s.dir, "crashers", "*.output"))
	for _, path := range outputs {
		text, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err == nil && strings.Contains(string(text), "panic: ") {
			after := info.ModTime().Sub(o.began).Seconds()
			o.firstFailure = min(after, cmp.Or(o.firstFailure, after))
		}
	}
	return o, nil
}

const libFuzzerEntry = `package main

// #include <stdint.h>
import "C"

import (
	"unsafe"

	subject "SUBJECT"
)

//export LLVMFuzzerTestOneInput
func LLVMFuzzerTestOneInput(data *C.char, size C.size_t) C.int {
	subject.Run(C.GoBytes(unsafe.Pointer(data), C.int(size)))
	return 0
}

func main() {}
`

// buildLibFuzzer builds the fastest harness that libFuzzer can have: no package testing, and no sanitizer.
func buildLibFuzzer(s *subject, binary string) error {
	dir, err := s.addPackage("libfuzzer.go", []byte(libFuzzerEntry))
	if err != nil {
		return err
	}
	if _, err := command(dir, "go", "build", "-buildmode=c-archive", "-tags=libfuzzer", "-o", binary+".a",
		"-gcflags=all=-d=libfuzzer", "-gcflags=syscall=", "-gcflags=runtime/...="); err != nil {
		return err
	}
	_, err = command(dir, "clang++", "-fsanitize=fuzzer", "-o", binary, binary+".a")
	return err
}

var libFuzzerExecutions = regexp.MustCompile(`(?m)^(?:#|stat::number_of_executed_units: )(\d+)`)

func fuzzLibFuzzer(s session) (outcome, error) {
	dir, err := s.seeded("corpus")
	return s.restarting(dir, libFuzzerExecutions, func(left time.Duration, round int) []string {
		return []string{
			// It stops only once this many whole seconds have been exceeded.
			s.binary, fmt.Sprint("-max_total_time=", max(1, int(left.Seconds()-0.5))),
			"-timeout=10", "-print_final_stats=1", fmt.Sprint("-seed=", s.seed+1000*round), dir,
		}
	}), err
}
