package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/libfuzzer"
)

// fuzzWithScript takes one turn of f, whose workdir is w and whose tool is [fakeTool]. The corpus starts with the
// inputs "good" and "bad", and the baseline has passed.
func fuzzWithScript(t *testing.T, f Fuzzer, w *workdir, script string, prepare func()) (Report, error) {
	t.Helper()
	w.Job = newJob(t)
	w.Job.Corpus = filesOf("good", "bad")
	must(w.open(ossfuzz.Description(takesString)))
	_, _ = w.ensureBaseline(func() ([]finding.Sighting, error) { return nil, nil })
	prepare()
	t.Setenv(toolEnv, script)
	return f.Fuzz(t.Context(), Turn{Time: time.Hour, Inputs: 1000})
}

func TestLibFuzzerOutput(t *testing.T) {
	const crash = "panic: boom\n==12== ERROR: libFuzzer: deadly signal\n"
	for _, tt := range []struct {
		name, script   string
		failures, fail string
		blocked        bool
	}{
		{name: "time is up", script: "exit 0"},
		{name: "crash", script: crash + "save bad\nexit 77", failures: `"bad" x1`},
		{name: "hang", script: "ALARM: working on the last Unit for 11 seconds\nsave bad\nexit 70", failures: `"bad" x1 hung`},
		{name: "empty input", script: crash + "save\nexit 77", failures: `"" x1`, blocked: true},
		{name: "nothing saved", script: "no such dictionary\nexit 1", fail: "without saving an input:\nno such dictionary"},
		{
			name:   "teardown",
			script: "INFO: noise\n" + libfuzzer.SkipsStat + "0\nleak\n" + libfuzzer.TeardownFailed + "\nexit 1",
			fail:   "after its last input, in a cleanup or in TestMain (exit status 1): leak",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := &libFuzzer{binary: testBinary()}
			report, err := fuzzWithScript(t, f, &f.workdir, tt.script, func() {})
			if wantError(t, err, tt.fail); failuresIn(report) != tt.failures || report.Blocked != tt.blocked {
				t.Errorf("failures: %s, blocked: %v; want %s, %v", failuresIn(report), report.Blocked, tt.failures, tt.blocked)
			}
			if got := textsOf(f.Corpus()); slices.Contains(got, "bad") == strings.Contains(tt.failures, "bad") {
				t.Errorf("the corpus is %q, and must lose just the input that fails", got)
			}
		})
	}
}

func TestLibFuzzerCountsAddUpOverProcesses(t *testing.T) {
	var f libFuzzer
	for range 2 {
		w := lineWriter{line: f.progress()}
		for _, piece := range []string{
			"#2\tINITED cov: 5 ft: 6 corp: 1/1b exec/s: 0\n#40\tNEW    cov: 9 f", "t: 12 corp: 3/9b lim: 4\n",
			"the target prints #900\tNEW cov: 99 ft: 99 corp: 99/\n",
			"stat::number_of_executed_units: 100\n" + libfuzzer.SkipsStat + "7\n",
		} {
			_, _ = w.Write([]byte(piece))
		}
	}
	if got, want := f.Stats(), (Stats{Executions: 200, Skips: 14, Edges: 9, Corpus: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLibFuzzersOwnReportIsNotTheTests(t *testing.T) {
	if got := testResult(proc.Result{Output: "panic: boom\n==1== ERROR: libFuzzer: deadly signal\n#0 abort"}); got == nil || got.Output != "panic: boom\n" {
		t.Errorf("a panic gives %+v", got)
	}
	for _, output := range []string{"==1== ERROR: libFuzzer: out-of-memory (used: 9Mb)", "no report"} {
		if got := testResult(proc.Result{Output: output}); got != nil {
			t.Errorf("%q gives %+v, want nil", output, got)
		}
	}
}

func goFuzzLine(crashers, executions string) string {
	return "2026/01/02 03:04:05 workers: 1, corpus: 4 (3s ago), crashers: " + crashers + ", restarts: 1/9, execs: " + executions + " (9/sec), cover: 17, uptime: 3s\n"
}

func TestGoFuzzOutput(t *testing.T) {
	for _, tt := range []struct {
		name, script, fail string
		want               Stats
	}{
		{"count reached", goFuzzLine("0", "400") + goFuzzLine("0", "1200"), "", Stats{Executions: 1200, Edges: 17, Corpus: 4}},
		// While the count stands still, an input may be hanging.
		{"crasher", goFuzzLine("1", "0") + goFuzzLine("1", "5"), "", Stats{Executions: 5, Edges: 17, Corpus: 4}},
		{"lost input", "2026/01/02 03:04:05 failed to write file: disk full", "go-fuzz: failed to write file: disk full", Stats{Corpus: 2}},
		{"exit", "bad archive\nexit 1", "go-fuzz could not go on:\nbad archive", Stats{Corpus: 2}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := &goFuzz{tool: testBinary(), functions: []string{"Fuzz"}}
			_, err := fuzzWithScript(t, f, &f.workdir, tt.script, func() {})
			if wantError(t, err, tt.fail); f.Stats() != tt.want {
				t.Errorf("got %+v, want %+v", f.Stats(), tt.want)
			}
		})
	}
}

func TestGoFuzzCrashersAreTakenOnce(t *testing.T) {
	f := &goFuzz{tool: testBinary(), functions: []string{"Fuzz"}}
	report, err := fuzzWithScript(t, f, &f.workdir, goFuzzLine("2", "5"), func() {
		dir, crashers := filepath.Join(f.dir, "crashers"), ossfuzz.RawInputs{}
		crashers.Add([]byte("bad"))
		crashers.Add([]byte("slow"))
		crashers[ossfuzz.RawName([]byte("being written"))] = []byte("being")
		must(crashers.Write(dir))
		must(os.WriteFile(filepath.Join(dir, ossfuzz.RawName([]byte("slow"))+".output"), []byte("program hanged (timeout 10 seconds)"), 0o666))
	})
	must(err)
	got := strings.Split(failuresIn(report), ", ")
	if slices.Sort(got); !slices.Equal(got, []string{`"bad" x1`, `"slow" x1 hung`}) {
		t.Errorf("failures: %s", got)
	}
	if again, err := f.takeCrashers(); len(again) > 0 || err != nil || !slices.Equal(textsOf(f.Corpus()), []string{"good"}) {
		t.Errorf("then there are %d crashers, %v, and the corpus is %q", len(again), err, textsOf(f.Corpus()))
	}
}
