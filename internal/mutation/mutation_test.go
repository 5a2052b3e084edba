package mutation

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// extract writes an archive of testdata to a new directory.
func extract(t *testing.T, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

type quiet struct{ t *testing.T }

func (q quiet) Warn(text string)  { q.t.Log(text) }
func (q quiet) Mutating(Progress) {}

func mutateIn(t *testing.T, dir string, opts Options) Result {
	t.Helper()
	ws, err := workspace.Open(t.Context(), workspace.Options{Dir: dir, Access: workspace.Write})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	result, err := Run(t.Context(), ws, opts, quiet{t})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var wanted = regexp.MustCompile(`// want (.*)`)

// checkVerdicts compares a result with the comments in its sources.
func checkVerdicts(t *testing.T, result Result, problems int) {
	t.Helper()
	if len(result.Problems) != problems || len(result.Mutants) == 0 {
		t.Fatalf("%d mutants, and problems %v; want %d problems", len(result.Mutants), result.Problems, problems)
	}
	for file, source := range result.Sources {
		for i, line := range strings.Split(source, "\n") {
			got, want := map[string]string{}, map[string]string{}
			if comment := wanted.FindStringSubmatch(line); comment != nil {
				for pair := range strings.FieldsSeq(comment[1]) {
					name, verdict, _ := strings.Cut(pair, "=")
					got[name], want[name] = "absent", verdict
				}
			}
			for _, m := range result.Mutants {
				if m.File == file && m.Line == i+1 && (want[m.Name] != "" || m.OwnBuild || m.Status == Error) {
					got[m.Name] = strings.Replace(string(m.Status), string(NoCoverage), "uncovered", 1)
					if m.OwnBuild {
						got[m.Name] = "own-" + got[m.Name]
					}
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s:%d: %s\n(-want +got)\n%s", file, i+1, line, diff)
			}
		}
	}
}

func TestTraps(t *testing.T) {
	dir := extract(t, "traps.txtar")
	checkVerdicts(t, mutateIn(t, dir, Options{}), 0)
	t.Run("package main, an old go line and -cover", func(t *testing.T) {
		t.Setenv("GOFLAGS", "-cover")
		checkVerdicts(t, mutateIn(t, filepath.Join(dir, "old"), Options{}), 0)
	})
}

func TestHardTests(t *testing.T) {
	result := mutateIn(t, extract(t, "runner.txtar"), Options{Memory: 256 << 20})
	checkVerdicts(t, result, 2)

	for i, want := range []string{"broken.go:3:25: cannot use", "TestOne fails with no mutant on"} {
		if got := result.Problems[i].Error; !strings.Contains(got, want) {
			t.Errorf("problem %d is %q, want it to say %q", i, got, want)
		}
	}

	var idle []string
	for _, test := range result.Tests {
		if test.Idle {
			idle = append(idle, test.Name)
		}
	}
	// FuzzSame and TestSameAgain kill the same mutants, and whichever runs second must still get its chance.
	want := []string{"TestWait", "TestQuit", "TestStepsUp", "TestWarmsTheTable", "TestRegisters"}
	if diff := cmp.Diff(want, idle); diff != "" {
		t.Errorf("idle tests (-want +got):\n%s", diff)
	}

	i := slices.IndexFunc(result.Mutants, func(m Mutant) bool { return m.Replacement == "8" })
	if diff := cmp.Diff([]string{"TestWarmsTheTable", "TestTable", "TestNeedsTheOneBefore"}, result.Mutants[i].CoveredBy); diff != "" {
		t.Errorf("the tests that reach code behind a sync.Once (-want +got):\n%s", diff)
	}
}

func TestScores(t *testing.T) {
	tally := Tally{Killed: 5, Timeout: 1, Survived: 2, NoCoverage: 4, Error: 3, Ignored: 3}
	if got, _ := tally.Score(); got != 50 {
		t.Errorf("Score() = %v, want 50", got)
	}
	if got, _ := tally.CoveredScore(); got != 75 {
		t.Errorf("CoveredScore() = %v, want 75", got)
	}
	if _, ok := (Tally{Ignored: 1}).Score(); ok {
		t.Error("ignored mutants alone have a score")
	}
}

func TestFastestTestsRunFirst(t *testing.T) {
	s := &suite{startup: cost{time: 2e6}}
	var tests []*test
	for name, ms := range map[string]cost{"slow": {time: 900e6}, "a": {time: 3e6}, "medium": {time: 80e6}, "b": {time: 4e6}} {
		tests = append(tests, &test{Test: Test{Name: name}, cost: ms})
	}
	var got [][]string
	for _, batch := range s.batches(tests) {
		got = append(got, names(batch))
	}
	if diff := cmp.Diff([][]string{{"a", "b"}, {"medium"}, {"slow"}}, got); diff != "" {
		t.Errorf("batches (-want +got):\n%s", diff)
	}
}

func TestMutantsActInChildProcesses(t *testing.T) {
	checkVerdicts(t, mutateIn(t, extract(t, "children.txtar"), Options{Workers: 1}), 0)
}

func TestOnlyDoubtfulEndingsAreRunAgain(t *testing.T) {
	const quit = "SIGQUIT: quit\nPC=0x48e241 m=0 sigcode=0\n"
	for name, tt := range map[string]struct {
		result testrun.Result
		want   bool
	}{
		"a timeout":             {testrun.Result{Result: proc.Result{Output: quit, Code: 2, TimedOut: true}}, false},
		"another's SIGQUIT":     {testrun.Result{Result: proc.Result{Output: quit, Code: 2}}, true},
		"a failure":             {testrun.Result{Result: proc.Result{Code: 1}}, false},
		"a failure in a pause":  {testrun.Result{Result: proc.Result{Code: 1}, Paused: true}, true},
		"a pass across a pause": {testrun.Result{Paused: true}, false},
	} {
		if got := mayBeChance(tt.result); got != tt.want {
			t.Errorf("%s: mayBeChance() = %v", name, got)
		}
	}
}
