package testrun

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// scriptEnv makes this binary stand in for a test binary: it prints the variable's text, and then does what its last
// line says.
const scriptEnv = "TESTRUN_SCRIPT"

func TestMain(m *testing.M) {
	script := os.Getenv(scriptEnv)
	if script == "" {
		m.Run()
		return
	}
	fmt.Println(script)
	switch last := script[strings.LastIndexByte(script, '\n')+1:]; {
	case last == "hang":
		time.Sleep(time.Hour)
	case strings.HasPrefix(last, "die unless "):
		// The first process leaves the file for the next.
		if file, err := os.OpenFile(strings.TrimPrefix(last, "die unless "), os.O_CREATE|os.O_EXCL, 0o666); err == nil {
			file.Close()
			die()
		}
	case last == "die":
		die()
	}
}

func die() {
	self, _ := os.FindProcess(os.Getpid())
	_ = self.Kill()
	time.Sleep(time.Hour)
}

func scripted(lines ...string) proc.Spec {
	return proc.Spec{Path: os.Args[0], Env: []string{scriptEnv + "=" + strings.Join(lines, "\n")}}
}

func TestRunReadsProgress(t *testing.T) {
	r, err := Run(t.Context(), scripted(
		"=== RUN   FuzzA",
		"=== RUN   FuzzA/seed#0",
		"no newline=== RUN   FuzzA/gnaw000000000",
		"=== RUN   FuzzA/gnaw000000000/subtest",
		"=== RUN   FuzzB/seed#7",
		"--- FAIL: FuzzA (0.00s)",
		"    --- SKIP: FuzzA/seed#0 (0.00s)",
		"    --- FAIL: FuzzA/gnaw000000000 (0.00s)",
		"    --- PASS: FuzzA/gnaw000000000 (printed by the test)",
	), Options{Target: "FuzzA", Setup: time.Hour, Timeout: time.Hour})
	want := map[string]Verdict{"FuzzA": Fail, "seed#0": Skip, FileName(0): Fail}
	if err != nil || r.Started != 2 || r.Current != FileName(0) || !maps.Equal(r.Verdicts, want) || r.AnyInput(Pass) {
		t.Errorf("got %+v, %v; want two inputs and %v", r.Progress, err, want)
	}
	if own := r.Since("FuzzA", FileName(0)).Output; !strings.HasPrefix(own, "=== RUN   FuzzA/gnaw000000000/subtest") {
		t.Errorf("the input's own output is %q", own)
	}
}

func TestRunTimesSetupAndInputsApart(t *testing.T) {
	r, err := Run(t.Context(), scripted("=== RUN   FuzzA/seed#0", "hang"), Options{Target: "FuzzA", Setup: time.Hour, Timeout: time.Millisecond})
	if err != nil || !r.TimedOut || r.Started != 1 {
		t.Errorf("an input that hangs gives %+v, %v", r, err)
	}
	r, err = Run(t.Context(), scripted("hang"), Options{Target: "FuzzA", Setup: time.Millisecond, Timeout: time.Hour})
	if err != nil || !r.TimedOut || r.Started != 0 {
		t.Errorf("a set-up that hangs gives %+v, %v", r, err)
	}
}

func TestRunStartsAgainWhatIsKilled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not tell a kill from an exit")
	}
	once := scripted("die unless " + filepath.Join(t.TempDir(), "died"))
	if r, err := Run(t.Context(), once, Options{Timeout: time.Hour}); err != nil || r.Code != 0 {
		t.Errorf("after one kill: %+v, %v", r.Result, err)
	}
	if _, err := Run(t.Context(), scripted("die"), Options{Timeout: time.Hour}); !errors.Is(err, ErrKilled) {
		t.Errorf("when each is killed: %v", err)
	}
}

func TestFuzzReadsGosFuzzer(t *testing.T) {
	var counted uint64
	f, err := Fuzz(t.Context(), scripted(
		"fuzz: elapsed: 0s, gathering baseline coverage: 2/3 completed",
		"fuzz: elapsed: 3s, execs: 500 (166/sec), new interesting: 0 (total: 3)",
		"failure while testing seed corpus entry: FuzzA/seed#2",
	), time.Hour, func(more uint64) { counted += more })
	if err != nil || !f.Began || f.Executions != 500 || counted != 500 || f.FailingSeed != "seed#2" || strings.Contains(f.Output, "elapsed") {
		t.Errorf("got %+v, %v, and counted %d", f, err, counted)
	}
}

func TestParseLog(t *testing.T) {
	got := ParseLog("=== RUN   FuzzA\n    /m/a_test.go:5: seen\nraw output\n    /m/a_test.go:9: " + property.FailureMark + "bad:\n        b.go:1: quoted\n")
	want := []LogEntry{{"/m/a_test.go", 5, "seen", false}, {"/m/a_test.go", 9, "bad:\nb.go:1: quoted", true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLastTracebackPassesOverImitations(t *testing.T) {
	stack := func(file string) string { return "\n\ngoroutine 1 [running]:\nmain.f()\n\t" + file + ":3 +0x1\n" }
	output := "said\npanic: real [recovered]" + stack("/m/a.go") + "\npanic: printed" + stack("/nowhere.go")
	got := LastTraceback(output, func(file string) bool { return file == "/m/a.go" })
	if got == nil || got.Cause != "panic" || got.Message != "real" || got.Start != len("said\n") || got.Goroutines[0].Calls[0].Line != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestSetupAndTeardownErrors(t *testing.T) {
	for _, tt := range []struct {
		err  error
		want string
	}{
		{SetupError(proc.Result{TimedOut: true}), "the target's set-up did not reach f.Fuzz in time: raise --timeout if it is only slow"},
		{SetupError(proc.Result{Output: "--- SKIP: FuzzX (0.00s)\n    x_test.go:5: no database\nPASS\n"}), "the target was skipped before f.Fuzz: x_test.go:5: no database"},
		{SetupError(proc.Result{Code: 2, Output: "panic: no file\n\ngoroutine 1 [running]:\nmain.main()\n"}), "the target failed before its first input: panic: no file"},
		{SetupError(proc.Result{Code: 2, Output: "flag provided but not defined: -x\nUsage of p.test:\n  -test.v\n"}), "the target failed before its first input: flag provided but not defined: -x"},
		{TeardownError(proc.Result{Code: 3, Output: "PASS\nleaked\n"}), "the target failed after its last input, in a cleanup or in TestMain (exit status 3): leaked"},
		{TeardownError(proc.Result{Code: -1, Signal: "killed"}), "<nil>"},
		{TeardownError(proc.Result{}), "<nil>"},
	} {
		if got := fmt.Sprint(tt.err); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}
