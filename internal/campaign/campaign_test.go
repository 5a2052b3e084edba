package campaign

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// fake is an engine whose turns take no real time. What a target does there follows from its name.
var fake = engine.Engine{Name: "fake", Turn: time.Second, Open: func(_ context.Context, job engine.Job) (engine.Fuzzer, error) {
	if job.Target.Name == "FuzzUnbuildable" {
		return nil, errors.New("does not build")
	}
	f := &fakeFuzzer{name: job.Target.Name}
	if f.name == "FuzzStored" {
		f.stats.Pending = storedInputs
	}
	return f, nil
}}

const (
	inputsPerTurn = 300
	storedInputs  = 1000 // of FuzzStored
)

type fakeFuzzer struct {
	name    string
	mu      sync.Mutex
	stats   engine.Stats
	entries []corpus.Entry
}

func (f *fakeFuzzer) Fuzz(_ context.Context, turn engine.Turn) (engine.Report, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	inputs := uint64(inputsPerTurn)
	if turn.Inputs > 0 {
		inputs = min(inputs, turn.Inputs)
	}
	f.stats.Executions += inputs
	f.stats.Pending = max(0, f.stats.Pending-int(inputs))
	switch f.name {
	case "FuzzQuits", "FuzzBlocked":
		failure := finding.Sighting{Input: corpus.Entry{corpus.ValueOf("")}, Count: 1}
		return engine.Report{Failures: []finding.Sighting{failure}, Ended: "it has failed", Blocked: f.name == "FuzzBlocked"}, nil
	case "FuzzDies":
		return engine.Report{}, errors.New("cannot go on")
	case "FuzzEnds":
		return engine.Report{Ended: "nothing is left"}, nil
	case "FuzzStalls":
		f.stats.Edges = 1
	default:
		f.stats.Edges++
	}
	return engine.Report{Time: turn.Time}, nil
}

func (f *fakeFuzzer) Stats() engine.Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.stats
}

func (f *fakeFuzzer) Corpus() []corpus.Entry { return f.entries }
func (f *fakeFuzzer) Close() error           { return nil }

type warnings struct {
	mu    sync.Mutex
	texts []string
}

func (w *warnings) Warn(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.texts = append(w.texts, text)
}

func (*warnings) Found(finding.Finding) {}
func (*warnings) Progress(Progress)     {}

// targetsNamed returns a test file whose targets each fail on every input.
func targetsNamed(names ...string) []byte {
	source := []byte("package m\nimport \"testing\"\n")
	for _, name := range names {
		source = fmt.Appendf(source, "func Fuzz%s(f *testing.F) { f.Fuzz(func(*testing.T, string) { panic(0) }) }\n", name)
	}
	return source
}

// openModule opens a module with the named targets.
func openModule(t *testing.T, names ...string) *workspace.Workspace {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"go.mod": {Data: []byte("module m\n")}, "m_test.go": {Data: targetsNamed(names...)}}); err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(t.Context(), workspace.Options{Dir: dir, Access: workspace.Write})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	return ws
}

// runOn runs a campaign in a module with the named targets, and returns the status of each and the warnings.
func runOn(t *testing.T, o Options, names ...string) (map[string]Status, []string) {
	t.Helper()
	return runIn(t, openModule(t, names...), o)
}

func runIn(t *testing.T, ws *workspace.Workspace, o Options) (map[string]Status, []string) {
	t.Helper()
	var w warnings
	result, err := Run(t.Context(), ws, o, &w)
	if err != nil {
		t.Fatal(err)
	}
	statuses := map[string]Status{}
	for _, s := range result.Targets {
		statuses[strings.TrimPrefix(s.Name, "Fuzz")] = s
	}
	return statuses, w.texts
}

func TestTimeIsShared(t *testing.T) {
	tests := []struct {
		name    string
		workers int
		time    time.Duration
		want    map[string]float64 // seconds, to within a turn for each worker
	}{
		{"evenly", 2, time.Minute, map[string]float64{"A": 40, "B": 40, "C": 40}},
		{"all workers on one target", 4, time.Minute, map[string]float64{"A": 240}},
		{"a quarter for a stalled target", 1, 100 * time.Second, map[string]float64{"A": 80, "Stalls": 20}},
		{"none for those that stop", 1, time.Minute, map[string]float64{"A": 60, "Dies": 0, "Ends": 0, "Unbuildable": 0}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			names := slices.Collect(maps.Keys(tt.want))
			got, _ := runOn(t, Options{Engine: fake, Workers: tt.workers, Budget: Budget{Time: tt.time}}, names...)
			var total float64
			for name, want := range tt.want {
				s := got[name]
				if total += s.Seconds; math.Abs(s.Seconds-want) > float64(tt.workers) {
					t.Errorf("%s had %vs, want %vs", name, s.Seconds, want)
				}
				if broken := name == "Dies" || name == "Unbuildable"; broken != (s.Error != "") {
					t.Errorf("%s has the error %q", name, s.Error)
				}
			}
			if want := tt.time.Seconds() * float64(tt.workers); total != want {
				t.Errorf("all had %vs, want %vs", total, want)
			}
		})
	}
}

func TestEveryTargetRunsHoweverShortTheTime(t *testing.T) {
	var names []string
	for i := range 100 {
		names = append(names, fmt.Sprint(i))
	}
	got, _ := runOn(t, Options{Engine: fake, Workers: 3, Budget: Budget{Time: time.Millisecond}}, names...)
	for _, name := range names {
		if s := got[name]; s.Seconds < shortestTurn.Seconds() || s.Seconds >= 2*shortestTurn.Seconds() || s.Error != "" {
			t.Errorf("%s had %vs and the error %q, want one short turn", name, s.Seconds, s.Error)
		}
	}
}

func TestACountIsExactForEachTarget(t *testing.T) {
	got, _ := runOn(t, Options{Engine: fake, Workers: 5, Budget: Budget{Inputs: 1000}}, "A", "B", "Stalls")
	for name, s := range got {
		if s.Executions != 1000 {
			t.Errorf("%s ran %d inputs", name, s.Executions)
		}
	}
}

func TestEveryStoredInputRunsAfterTheBudgetIsUsedUp(t *testing.T) {
	for _, budget := range []Budget{{Time: time.Millisecond}, {Inputs: 1}} {
		got, _ := runOn(t, Options{Engine: fake, Workers: 1, Budget: budget}, "A", "Stored")
		if s := got["Stored"]; s.Executions != storedInputs || s.Error != "" {
			t.Errorf("%v: %d inputs ran, with the error %q, want just the %d stored ones", budget, s.Executions, s.Error, storedInputs)
		}
		if s := got["A"]; s.Executions > inputsPerTurn {
			t.Errorf("%v: a target with nothing stored ran %d inputs, want one turn", budget, s.Executions)
		}
	}
}

func TestAnEngineEndsOnlyAtAFailureThatCounts(t *testing.T) {
	ws := openModule(t, "Quits", "Blocked")
	o := Options{Engine: fake, Workers: 1, Budget: Budget{Inputs: 2 * inputsPerTurn}}
	want := func(s Status, turns uint64, note, err string) {
		t.Helper()
		if s.Executions != turns*inputsPerTurn || s.Note != note || s.Error != err {
			t.Errorf("got %+v, want %d turns, the note %q and the error %q", s, turns, note, err)
		}
	}
	got, _ := runIn(t, ws, o)
	want(got["Quits"], 1, "it has failed", "")
	want(got["Blocked"], 1, "it has failed", "")

	found, err := finding.Load(ws.Store, func(text string) { t.Error(text) })
	for _, f := range found {
		_, failed := finding.Ignore(ws.Tool.Root, f, "known")
		err = errors.Join(err, failed)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, _ = runIn(t, ws, o)
	want(got["Quits"], 2, "", "")
	want(got["Blocked"], 1, "", "it has failed")
}

func TestFallsBackToTheGoEngine(t *testing.T) {
	defer func(e engine.Engine) { engine.Go = e }(engine.Go)
	engine.Go.Open = fake.Open
	unfit := engine.Gnaw
	unfit.Open = func(context.Context, engine.Job) (engine.Fuzzer, error) { return nil, build.ErrNoPatch }

	got, warned := runOn(t, Options{Engine: unfit, Workers: 2, Budget: Budget{Inputs: 10}}, "A", "B")
	if len(warned) != 1 || !strings.Contains(warned[0], "does not fit this toolchain; using the go engine") {
		t.Errorf("warned %q, want one line", warned)
	}
	for name, s := range got {
		if s.Engine != "go" || s.Executions != 10 {
			t.Errorf("%s ran %d inputs on the %s engine", name, s.Executions, s.Engine)
		}
	}
}

func TestSaverRemovesOnlyItsOwnEntries(t *testing.T) {
	entry := func(text string) corpus.Entry { return corpus.Entry{corpus.ValueOf(text)} }
	s := saver{store: &store.Store{Dir: t.TempDir()}, key: target.Key{Package: "m", Name: "FuzzA"}}
	if _, err := s.store.AddEntry(s.key, entry("earlier")); err != nil {
		t.Fatal(err)
	}
	for _, entries := range [][]corpus.Entry{{entry("earlier"), entry("long")}, {entry("long")}, {entry("short")}} {
		if err := s.save(&fakeFuzzer{entries: entries}); err != nil {
			t.Fatal(err)
		}
	}
	files, err := corpus.ReadDir(s.store.CorpusDir(s.key))
	var got []string
	for _, f := range files {
		got = append(got, string(f.Entry.Raw()))
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{"earlier", "short"}) {
		t.Errorf("the corpus holds %q, %v", got, err)
	}
}

func TestParseBudget(t *testing.T) {
	for text, want := range map[string]Budget{"0": {}, "90s": {Time: 90 * time.Second}, "100000x": {Inputs: 100_000}} {
		if got, err := ParseBudget(text); err != nil || got != want {
			t.Errorf("ParseBudget(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "30", "-1s", "x", "0x", "1.5x", "99999999999999999999x"} {
		if got, err := ParseBudget(text); err == nil {
			t.Errorf("ParseBudget(%q) = %v, want an error", text, got)
		}
	}
}
