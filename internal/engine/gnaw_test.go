//go:build unix

package engine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// openFake returns gnaw's fuzzer on [fakeWorker].
func openFake(t *testing.T, job Job) *gnawFuzzer {
	binary := func(context.Context) (string, error) { return testBinary(), nil }
	f := &gnawFuzzer{Job: job, binary: binary, attempts: new(wire.Attempts)}
	t.Cleanup(func() { f.Close() })
	return f
}

// takeTurn takes a turn that only a failure or its count of inputs ends.
func takeTurn(t *testing.T, f Fuzzer, inputs int) Report {
	t.Helper()
	report, err := f.Fuzz(t.Context(), Turn{Time: time.Hour, Inputs: uint64(inputs)})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// try takes a turn of the given inputs, in their order. The first call runs the zero input before them.
func try(t *testing.T, f *gnawFuzzer, inputs ...string) Report {
	t.Helper()
	if f.started == 0 {
		takeTurn(t, f, 1)
	}
	for _, input := range inputs {
		f.inputs.stored = append(f.inputs.stored, []byte(input))
	}
	return takeTurn(t, f, len(f.inputs.stored))
}

func TestSeedsAndStoredInputsRunOnce(t *testing.T) {
	job := newJob(t)
	job.Args, job.Seeds, job.Corpus = []string{"add=edge 1"}, filesOf("skip"), filesOf("edge 22", "edge 3", "nothing new")
	f := openFake(t, job)

	takeTurn(t, f, 3)
	if got, want := f.Stats(), (Stats{Executions: 3, Skips: 1, Edges: 2, Corpus: 2, Pending: 2}); got != want {
		t.Errorf("after the seeds and one stored input: %+v, want %+v", got, want)
	}
	takeTurn(t, f, 2)
	if got, want := f.Stats(), (Stats{Executions: 5, Skips: 1, Edges: 3, Corpus: 3}); got != want {
		t.Errorf("after all: %+v, want %+v", got, want)
	}
	if got := textsOf(f.Corpus()); !slices.Equal(got, []string{"edge 1", "edge 22", "edge 3"}) {
		t.Errorf("the corpus is %q", got)
	}
	if f.started != 1 {
		t.Errorf("two turns took %d workers", f.started)
	}
}

func TestRepeatsOfAFailureAreCounted(t *testing.T) {
	f := openFake(t, newJob(t))
	if got, want := failuresIn(try(t, f, "fail a", "fail b", "fail b", "fail b")), `"fail a" x1, "fail b" x3`; got != want {
		t.Errorf("first turn: %s, want %s", got, want)
	}
	report := try(t, f, "fail a")
	if got, want := failuresIn(report), `"fail a" x1`; got != want || report.Failures[0].Result.Output != "a" {
		t.Errorf("second turn: %s, want %s with its first output", got, want)
	}
}

func TestAWorkerDies(t *testing.T) {
	for input, want := range map[string]string{
		"exit": `"exit" x1`,
		"late": `"late" x1`,
		"kill": "", // A signal from outside is no failure.
	} {
		t.Run(input, func(t *testing.T) {
			f := openFake(t, newJob(t))
			if got := failuresIn(try(t, f, "edge 1", input, "edge 2")); got != want {
				t.Errorf("failures: %s, want %s", got, want)
			}
			if want != "" {
				takeTurn(t, f, 1)
			}
			if got := textsOf(f.Corpus()); !slices.Equal(got, []string{"edge 1", "edge 2"}) || f.Stats().Executions != 4 {
				t.Errorf("the corpus is %q after %+v, want each input run once", got, f.Stats())
			}
		})
	}
}

func TestAnInputLongerThanTheLimitIsReportedWhole(t *testing.T) {
	job, long := newJob(t), "exit "+strings.Repeat("x", 1000)
	job.Seeds = filesOf(long)
	if got, want := failuresIn(takeTurn(t, openFake(t, job), 1)), `"`+long+`" x1`; got != want {
		t.Errorf("failures: %s, want %s", got, want)
	}
}

func TestAHangUnderTheUsersTimeoutIsCertain(t *testing.T) {
	job := newJob(t)
	job.Limits.Timeout = minInputTimeout
	f := openFake(t, job)
	for range 2 {
		if got, want := failuresIn(try(t, f, "hang")), `"hang" x1 hung`; got != want || !f.KnownToHang {
			t.Errorf("failures: %s, want %s; known to hang: %v", got, want, f.KnownToHang)
		}
	}
}

// Otherwise one hanging seed would use up a short run's time, and leave none to the other targets.
func TestTheFirstWaitForAHangIsNoFuzzing(t *testing.T) {
	job := newJob(t)
	job.KnownToHang, job.Limits.Timeout, job.Seeds = true, 4*round, filesOf("hang")
	if report := takeTurn(t, openFake(t, job), 1); len(report.Failures) != 1 || report.Time != round {
		t.Errorf("%s counted for %v", failuresIn(report), report.Time)
	}
}

func TestAGeneratedTargetsHangingSeedIsCutShort(t *testing.T) {
	job := newJob(t)
	job.Target.Generated, job.Limits.Timeout, job.Corpus = true, 10*generatedTimeout, filesOf("hang")
	if got, want := failuresIn(takeTurn(t, openFake(t, job), 2)), `"hang" x1 hung doubtful`; got != want {
		t.Errorf("failures: %s, want %s", got, want)
	}
}

func TestAFurtherHangIsCutShortAndDoubtful(t *testing.T) {
	f := openFake(t, newJob(t))
	try(t, f, "fast")
	f.KnownToHang = true
	if got, want := failuresIn(try(t, f, "hang")), `"hang" x1 hung doubtful`; got != want {
		t.Errorf("failures: %s, want %s", got, want)
	}
}

func TestInputTimeout(t *testing.T) {
	const users = 10 * time.Second
	for _, tt := range []struct {
		name       string
		hangs      bool
		busy       time.Duration
		executions uint64
		want       time.Duration
	}{
		{"no hang is known", false, time.Second, 1000, users},
		{"no input has ended", true, 0, 0, users},
		{"a thousand mean runs", true, time.Second, 500, 2 * time.Second},
		{"fast inputs", true, time.Second, 1e6, 100 * time.Millisecond},
		{"slow inputs", true, time.Second, 2, users},
	} {
		f := gnawFuzzer{Job: Job{KnownToHang: tt.hangs}, started: 1, busy: tt.busy, stats: Stats{Executions: tt.executions}}
		f.Limits.Timeout = users
		if got := f.inputTimeout(); got != tt.want {
			t.Errorf("%s: %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestTheNextWorkerLearnsFromAStackOverflow(t *testing.T) {
	f := openFake(t, newJob(t))
	for _, want := range []string{`"overflow" x1`, `"overflow" x1 doubtful`} {
		if got := failuresIn(try(t, f, "attempt", "overflow")); got != want {
			t.Errorf("failures: %s, want %s", got, want)
		}
	}
	if got, want := try(t, f, "state").Failures[0].Result.Output, "attempts=2 stack=33554432"; got != want {
		t.Errorf("the third worker has %q, want %q", got, want)
	}
}

func TestAnInterruptEndsAHangWithoutAFailure(t *testing.T) {
	f := openFake(t, newJob(t))
	takeTurn(t, f, 1)
	w, _, err := f.acquire(t.Context())
	must(err)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	f.inputs.stored = [][]byte{[]byte("hang")}
	if r := f.round(ctx, w, time.Hour, 0); r.death == nil || len(r.failures) > 0 {
		t.Errorf("the worker ended with %v, and the failures are %v", r.death, r.failures)
	}
}

func TestSetupAndTeardown(t *testing.T) {
	for _, tt := range []struct{ arg, fuzz, close string }{
		{"add=fine", "", ""},
		{"setup=exit", "failed before its first input: no database", ""},
		{"setup=kill", "failed before its first input", ""},
		{"problem=wrong seed", "wrong seed", ""},
		{"teardown=exit", "", "failed after its last input"},
		{"teardown=kill", "", ""},
	} {
		t.Run(tt.arg, func(t *testing.T) {
			job := newJob(t)
			job.Args = []string{tt.arg}
			for _, job.StopBetweenTurns = range []bool{false, true} {
				f := openFake(t, job)
				_, err := f.Fuzz(t.Context(), Turn{Time: time.Hour, Inputs: 1})
				wantError(t, err, tt.fuzz)
				if kept := len(f.idle) > 0; kept != (err == nil && !job.StopBetweenTurns) {
					t.Errorf("with StopBetweenTurns %v, a worker is kept: %v", job.StopBetweenTurns, kept)
				}
				wantError(t, f.Close(), tt.close)
			}
		})
	}
}

func TestRunEachGivesEveryInputItsOutcome(t *testing.T) {
	files := append(filesOf("edge 1", "skip", "fail a", "exit", "plain"), corpus.File{Entry: corpus.Entry{corpus.ValueOf(1)}})
	f := openFake(t, newJob(t))
	got, err := f.runEach(t.Context(), files)
	must(err)
	for i, want := range []Outcome{Passed, Skipped, Failed, Failed, Passed, Unfit} {
		if outcome := got[files[i].Entry.Name()]; outcome != want {
			t.Errorf("%q has the outcome %v, want %v", files[i].Path, outcome, want)
		}
	}
	if got := f.inputs.firstEdges(); !maps.Equal(got, map[string]int{files[0].Entry.Name(): 1}) {
		t.Errorf("the first edges are %v, want one of %q", got, files[0].Path)
	}

	_, err = openFake(t, newJob(t)).runEach(t.Context(), filesOf("kill"))
	wantError(t, err, "from outside")
}
