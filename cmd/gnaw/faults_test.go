//go:build integration

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

const faultsModule = "example.com/faults/"

// A faultsRun is what `gnaw run` said about testdata/faults.
type faultsRun struct {
	campaign.Result
	code   int
	stderr string
}

// runFaults runs gnaw on testdata/faults with a new store.
func runFaults(t *testing.T, args ...string) faultsRun {
	t.Helper()
	return runIn(t, "testdata/faults", args...)
}

func runIn(t *testing.T, dir string, args ...string) faultsRun {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("gnaw", append([]string{"run", "--json", "--dir", t.TempDir()}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	r := faultsRun{code: cmd.ProcessState.ExitCode(), stderr: stderr.String()}
	if jsonErr := json.Unmarshal(stdout, &r.Result); jsonErr != nil {
		t.Fatalf("%v\n%s", errors.Join(err, jsonErr), r.stderr)
	}
	return r
}

// expect checks the kind and the input of each package's findings. The input ? stands for any.
func (r faultsRun) expect(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string][]string{}
	for _, f := range r.Findings {
		name := strings.TrimPrefix(f.Package, faultsModule)
		text := fmt.Sprintf("%s %q", f.Kind, f.Input.Raw())
		if strings.Contains(want[name], string(f.Kind)+" ?") {
			text = string(f.Kind) + " ?"
		}
		if !f.Reproduces {
			text += " unrepeated"
		}
		got[name] = append(got[name], text)
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got))) {
		if text := strings.Join(slices.Sorted(slices.Values(got[name])), ", "); text != want[name] {
			t.Errorf("%s: got %s, want %s", name, text, want[name])
		}
	}
	if r.code != exitFound {
		t.Errorf("exit code %d", r.code)
	}
	if t.Failed() {
		t.Logf("the seed was %d\n%s", r.Seed, r.stderr)
	}
}

func (r faultsRun) finding(name string) finding.Finding {
	for _, f := range r.Findings {
		if f.Package == faultsModule+name {
			return f
		}
	}
	return finding.Finding{}
}

// The runs count inputs, so that a busy machine tries as many as an idle one. Only the targets that hang have a short
// timeout, in their comments: the others may take long to fill the memory or the stack.
func TestFaults(t *testing.T) {
	t.Parallel()
	if !proc.LimitsMemory {
		t.Fatal("this test needs a limit on memory, and so Linux")
	}
	const panics, fails = `panic "!"`, `assertion "!"`
	run := func(inputs string, packages []string) faultsRun {
		return runFaults(t, append([]string{"--time", inputs, "--timeout", "5m", "--memory", "512MiB"}, packages...)...)
	}
	// About one input in eight fails, the fifth among them. In these packages each failure costs a process and a long
	// traceback, so they get fewer inputs.
	costly := []string{"./alloc/...", "./deadlock/...", "./loop/...", "./stack/..."}
	run("100x", costly).expect(t, map[string]string{
		"stack": `fatal "!"`, "loop": `hang "!"`, "deadlock": `hang "!"`, "alloc": "memory ?",
	})

	entries, err := os.ReadDir("testdata/faults")
	if err != nil {
		t.Fatal(err)
	}
	var others []string
	for _, e := range entries {
		if pattern := "./" + e.Name() + "/..."; e.IsDir() && !slices.Contains(costly, pattern) {
			others = append(others, pattern)
		}
	}
	r := run("2000x", others)
	r.expect(t, map[string]string{
		"index": panics, "nilmap": panics, "goroutine": panics, "testmain": panics, "external": panics,
		"relfile": panics, "noisy": panics, "mutates": panics, "badseed": panics, "manyinputs": "panic ?",
		"fatal": fails, "helper": fails, "tmethods": fails, "multiarg": "assertion ?",
		"twobugs": "panic ?, panic ?", "slip": `panic "!", panic "!a"`,
		"exit": `exit "!"`, "exitzero": `exit "!"`, "logfatal": `exit "!"`,
		"stateful":   "panic ? unrepeated",
		"samename/a": panics, "samename/b": `panic "?"`,
	})
	if got, want := fmt.Sprint(r.finding("multiarg").Input), `[int(-1) float64(0) bool(true) rune('{') string("a")]`; got != want {
		t.Errorf("multiarg is minimized to %s, want %s", got, want)
	}
	if f := r.finding("logfatal"); !strings.HasSuffix(f.Output, " bad header") {
		t.Errorf("logfatal's output is %q", f.Output)
	}
	if !strings.Contains(r.stderr, "a build tag hides "+faultsModule+"tagged.FuzzTagged") {
		t.Errorf("nothing is said of the hidden target:\n%s", r.stderr)
	}
	for _, s := range r.Targets {
		if s.Package == faultsModule+"broken" != strings.Contains(s.Error, "cannot use string(b)") || s.Error == "" && s.Executions == 0 {
			t.Errorf("%s ran %d inputs, with the error %q", s.Key, s.Executions, s.Error)
		}
	}
	if _, err := os.Stat("testdata/faults/index/testdata"); err == nil {
		t.Error("the run wrote into the module")
	}
}

// Each target hangs on its seed, so that finding it takes no luck, and for far longer than the run's time.
func TestHangsOutlastTheTime(t *testing.T) {
	t.Parallel()
	dir := copyOfFaults(t)
	for name, target := range map[string]string{"loop": "FuzzLoop", "deadlock": "FuzzDeadlock"} {
		writeFile(t, filepath.Join(dir, name, "testdata/fuzz", target, "hangs"), "go test fuzz v1\n[]byte(\"!\")\n")
	}
	runIn(t, dir, "--time", "1ms", "./loop", "./deadlock").expect(t, map[string]string{"loop": `hang "!"`, "deadlock": `hang "!"`})
}

func copyOfFaults(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/faults")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestTags(t *testing.T) {
	t.Parallel()
	runFaults(t, "--time", "10000x", "--tags", "faulttag", "./tagged").expect(t, map[string]string{"tagged": `panic "!"`})
}

func TestRace(t *testing.T) {
	t.Parallel()
	r := runFaults(t, "--race", "--time", "0", "--fail-fast", "./race")
	r.expect(t, map[string]string{"race": `race "!"`})
	if f := r.finding("race"); f.Title != "data race in race.Count" || !strings.Contains(f.Output, "WARNING: DATA RACE") {
		t.Errorf("got %q with the output %q", f.Title, f.Output)
	}

	// The detector's own memory does not count against the limit, and the target's does.
	if r := runFaults(t, "--race", "--time", "20000x", "--memory", "64MiB", "./clean"); r.code != exitClean {
		t.Errorf("clean ends with %d: %+v\n%s", r.code, r.Findings, r.stderr)
	}
	r = runFaults(t, "--race", "--time", "0", "--fail-fast", "--timeout", "5m", "./alloc")
	r.expect(t, map[string]string{"alloc": "memory ?"})
}

// A hundred searches are cut off by the clock, and none may take that for a failure. Ten share each run, and so its build.
func TestCleanNeverFails(t *testing.T) {
	t.Parallel()
	const runs, targets = 10, 10
	dir := copyOfFaults(t)
	var source strings.Builder
	source.WriteString("package clean\n\nimport \"testing\"\n")
	for i := range targets - 1 {
		fmt.Fprintf(&source, "\nfunc FuzzCopy%d(f *testing.F) { f.Add([]byte{%[1]d}); FuzzClean(f) }\n", i)
	}
	writeFile(t, filepath.Join(dir, "clean", "copies_test.go"), source.String())
	for range runs {
		r := runIn(t, dir, "--time", "500ms", "./clean")
		idle := slices.ContainsFunc(r.Targets, func(s campaign.Status) bool { return s.Executions == 0 })
		if r.code != exitClean || len(r.Targets) != targets || idle {
			t.Fatalf("the run ends with %d: %+v\n%s", r.code, r.Result, r.stderr)
		}
	}
}
