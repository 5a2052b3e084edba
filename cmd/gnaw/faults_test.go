//go:build integration

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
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
	var stderr strings.Builder
	cmd := exec.Command("gnaw", append([]string{"run", "--json", "--dir", t.TempDir()}, args...)...)
	cmd.Dir, cmd.Stderr = "testdata/faults", &stderr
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
		t.Errorf("exit code %d\n%s", r.code, r.stderr)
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

// TestFaults runs alone, since a machine that is short of time would make a hang of alloc.
func TestFaults(t *testing.T) {
	if !proc.LimitsMemory {
		t.Fatal("this test needs a limit on memory, and so Linux")
	}
	const panics, fails = `panic "!"`, `assertion "!"`
	r := runFaults(t, "--time", "20s", "--timeout", "2s", "--memory", "512MiB", "./...")
	r.expect(t, map[string]string{
		"index": panics, "nilmap": panics, "goroutine": panics, "testmain": panics, "external": panics,
		"relfile": panics, "noisy": panics, "mutates": panics, "badseed": panics, "manyinputs": "panic ?",
		"fatal": fails, "helper": fails, "tmethods": fails, "multiarg": "assertion ?",
		"twobugs": "panic ?, panic ?", "slip": `panic "!", panic "!a"`,
		"stack": `fatal "!"`, "loop": `hang "!"`, "deadlock": `hang "!"`, "alloc": "memory ?",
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

func TestHangsOutlastTheTime(t *testing.T) {
	t.Parallel()
	runFaults(t, "--time", "1s", "--timeout", "3s", "./loop", "./deadlock").expect(t, map[string]string{"loop": `hang "!"`, "deadlock": `hang "!"`})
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
	r = runFaults(t, "--race", "--time", "0", "--fail-fast", "--memory", "64MiB", "--timeout", "5m", "./alloc")
	r.expect(t, map[string]string{"alloc": "memory ?"})
}

func TestCleanNeverFails(t *testing.T) {
	t.Parallel()
	for i := range 100 {
		if r := runFaults(t, "--time", "100ms", "--seed", fmt.Sprint(i), "./clean"); r.code != exitClean || r.Targets[0].Executions == 0 {
			t.Fatalf("seed %d ends with %d: %+v\n%s", i, r.code, r.Result, r.stderr)
		}
	}
}
